"""A viewer without a browser: it asks for pages over Streamlit's WebSocket, and keeps what is sent."""

import time
from contextlib import contextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.support.waiting import PATIENCE_SECONDS


@contextmanager
def reader_of(url, token=None, **headers):
    address = f"ws{url.removeprefix('http')}/_stcore/stream"
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    options = {"origin": url, "proxy": None, "max_size": None, "open_timeout": PATIENCE_SECONDS}
    with connect(address, subprotocols=["streamlit"], additional_headers=headers, **options) as socket:
        yield Reader(socket)


class Reader:
    def __init__(self, socket):
        self._socket, self._state, self._live = socket, {}, {}
        self.session = None

    def read(self, link):
        """All that is sent for a link such as `bot?run=spring`. Earlier choices carry over."""
        page, _, query = link.partition("?")
        self._state = {"page_name": page, "query_string": query}
        return self._run()

    def stay(self, seconds):
        """As a browser does, it asks for the page's live parts whenever they are due."""
        end = time.monotonic() + seconds
        while self._live and time.monotonic() + (interval := min(self._live.values())) < end:
            time.sleep(interval)
            self._run(fragment_id=min(self._live, key=self._live.get), is_auto_rerun=True)
        time.sleep(max(0, end - time.monotonic()))

    def send(self, **message):
        self._socket.send(BackMsg(**message).SerializeToString())

    def _run(self, **more):
        self.send(rerun_script={**self._state, **more})
        frames = []
        while True:
            frames.append(self._socket.recv(PATIENCE_SECONDS))
            message = ForwardMsg.FromString(frames[-1])
            kind = message.WhichOneof("type")
            assert kind != "page_not_found", self._state
            assert not message.delta.new_element.HasField("exception"), self._state
            if kind == "new_session" and not message.metadata.run.fragment_ids:
                self._live, self.session = {}, message.new_session.initialize.session_id
            elif kind == "auto_rerun":
                self._live[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            elif kind == "page_info_changed":
                self._state["query_string"] = message.page_info_changed.query_string
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return b"".join(frames).decode(errors="replace")
