"""12 Chip Trick with plain lists, written from the rule text and sharing no code with the engine."""

REDS, BLUES = [4, 5, 6, 7, 8, 9], [1, 2, 3, 10, 11, 12]


def box(players):
    return sorted(REDS + BLUES + ([3, 4, 9, 10] if players == 4 else []))


class Referee:
    """`luck.hands()` gives a round's deal, the house's from the top down; `luck.leader()` a drawn leader."""

    def __init__(self, players, options, luck):
        self.players, self.options, self.luck = players, options, luck
        self.house = 2 if players == 2 else None
        self.seats = max(players, 3)
        self.scores = [0] * self.seats
        self.round, self.winners = 0, None
        self.first_leader = luck.leader() if self.house else 0
        self.deal()

    def deal(self):
        self.round += 1
        self.hands = self.luck.hands()
        assert sorted(chip for hand in self.hands for chip in hand) == box(self.players)
        assert all(len(hand) == 4 and sum(chip in REDS for chip in hand) == 2 for hand in self.hands)
        self.banked = [[] for _ in self.hands]
        self.known = [[] for _ in self.hands]
        self.history = []
        self.start_trick(self.first_leader)

    def start_trick(self, leader):
        self.seat = self.leader = leader
        self.table, self.taking, self.winner = [], False, None

    def legal(self):
        if self.winners is not None:
            return []
        if not self.taking:
            hand = self.hands[self.seat]
            return hand[:1] if self.seat == self.house else sorted(set(hand))
        bound = {"everyone": True, "winner": self.seat == self.winner, "nobody": False}
        reds = [chip for chip in self.table if chip in REDS]
        allowed = sorted(set(reds if reds and bound[self.options.red_first] else self.table))
        return allowed[:1] if self.seat == self.house else allowed

    def play(self, chip):
        seat = self.seat
        self.history.append((seat, chip, self.taking))
        self.seat = (seat + 1) % self.seats
        if self.taking:
            self.take(seat, chip)
            return
        self.hands[seat].remove(chip)
        if chip in self.known[seat]:
            self.known[seat].remove(chip)
        if chip > max(self.table, default=0):
            self.winner = seat
        self.table.append(chip)
        if len(self.table) == self.seats:
            self.taking, self.seat = True, self.winner

    def take(self, seat, chip):
        self.table.remove(chip)
        if seat == self.winner:
            self.banked[seat].append(chip)
        else:
            self.hands[seat].append(chip)
            self.known[seat].append(chip)
        if not self.table and all(self.hands):
            self.start_trick(self.winner)
        elif not self.table:
            self.end_round()

    def end_round(self):
        totals = [sum(hand) + sum(banked) for hand, banked in zip(self.hands, self.banked, strict=True)]
        safe = [total for total in totals if total <= self.options.limit]
        best = max(safe) if safe else max(totals) if self.options.all_bust == "highest" else min(totals)
        if self.options.over_limit == "halved":
            totals = [total / 2 if total > self.options.limit else total for total in totals]
            best = max(totals)
        self.scores = [tiles + (total == best) for tiles, total in zip(self.scores, totals, strict=True)]
        reached = [seat for seat, tiles in enumerate(self.scores) if tiles >= self.options.tiles_to_win]
        if not reached:
            self.first_leader = (self.first_leader + 1) % self.seats
            self.deal()
        elif reached != [self.house]:
            self.winners = [seat for seat in reached if seat != self.house]
        elif self.scores[0] == self.scores[1]:
            self.winners = [self.house]
        else:
            self.winners = [0 if self.scores[0] > self.scores[1] else 1]

    def view(self):
        order = [(self.seat + step) % self.seats for step in range(self.seats)]
        unseen = [chip for seat in order[1:] for chip in self.hands[seat]]
        for seat in order[1:]:
            for chip in self.known[seat]:
                unseen.remove(chip)
        options = self.options
        return {
            "legal": self.legal(),
            "hand": sorted(self.hands[self.seat]),
            "taking": self.taking,
            "table": sorted(self.table),
            "leader": order.index(self.leader),
            "winner": 0 if self.winner is None else order.index(self.winner),
            "unseen": sorted(unseen),
            "banked": [sorted(self.banked[seat]) for seat in order],
            "known": [sorted(self.known[seat]) for seat in order],
            "reds": [sum(chip in REDS for chip in self.hands[seat]) for seat in order],
            "blues": [sum(chip in BLUES for chip in self.hands[seat]) for seat in order],
            "tiles": [self.scores[seat] for seat in order],
            "round": self.round,
            "first_leader": order.index(self.first_leader),
            "house": order.index(self.house) if self.house else None,
            "house_under": self.known[self.house] if self.house else [],
            "history": [[order.index(seat), chip, taking] for seat, chip, taking in self.history],
            "rules": [self.players, options.tiles_to_win, options.limit, options.all_bust, options.red_first],
        }
