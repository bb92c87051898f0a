"""`ray start` for a node that has no route out: python ray_node.py OWN_ADDRESS OPTIONS..."""

import os
import sys

CLUSTER_SWITCH = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"


def main(own_address, *options):
    # With the switch off a node refuses to join, and with it on Ray asks a public DNS server for
    # its own address. So it is on for this process only, which is told the answer.
    os.environ[CLUSTER_SWITCH] = "1"
    from ray._private import services

    os.environ[CLUSTER_SWITCH] = "0"
    services.node_ip_address_from_perspective = lambda *_: own_address
    from ray.scripts import scripts

    sys.argv = ["ray", "start", f"--node-ip-address={own_address}", *options]
    scripts.main()


if __name__ == "__main__":
    main(*sys.argv[1:])
