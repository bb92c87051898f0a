"""216 with plain lists, written from the rule text. It uses only the public helpers that name moves."""

from itertools import combinations, permutations
from types import SimpleNamespace

from sim.games.dice216 import PASS, claim, claim_for_help, play_help, reroll
from sim.games.dice216.moves import help_card

HELP = {(card.kind, card.value): card for card in map(help_card, range(13))}


def is_met(card, dice):
    faces, orders = list(card.faces), list(permutations(dice))
    return {
        "contains": lambda: all(dice.count(face) >= faces.count(face) for face in faces),
        "pair": lambda: any(a == b != c for a, b, c in orders),
        "triple": lambda: dice[0] == dice[1] == dice[2],
        "pair_and_face": lambda: any(a == b and c == faces[0] for a, b, c in orders),
        "pair_and_opposite": lambda: any(a == b and {a, c} in ({1, 6}, {2, 5}, {3, 4}) for a, b, c in orders),
        "excludes": lambda: all(die not in faces for die in dice),
        "sum_is": lambda: sum(dice) == card.total,
        "sum_at_least": lambda: sum(dice) >= card.total,
        "sum_at_most": lambda: sum(dice) <= card.total,
        "two_make_third": lambda: any(a + b == c for a, b, c in orders),
        "straight": lambda: any(b == a + 1 and c == b + 1 for a, b, c in orders),
        "sum_with_face": lambda: sum(dice) == card.total and faces[0] in dice,
        "rolls": lambda: any(tuple(faces[at : at + 3]) in orders for at in range(0, len(faces), 3)),
    }[card.kind]()


class Referee:
    """`luck` says what was rolled and drawn; the referee checks that it could have been."""

    def __init__(self, players, options, luck):
        self.players, self.options, self.luck = players, options, luck
        self.house = 1 if players == 1 else None
        self.seats = max(players, 2)
        self.cards = options.deck.cards
        self.pile = list(range(len(self.cards)))
        self.display = [self.draw(slot) for slot in range(options.display)]
        self.help_deck = [
            help_card(n) for n, copies in enumerate(options.help_deck.copies) for _ in range(copies)
        ]
        self.help_pile, self.discards, self.played = list(self.help_deck), [], []
        self.hands = [[] for _ in range(self.seats)]
        for seat in range(players):
            for _ in range(options.starting_help):
                self.draw_help(seat)
        self.scores, self.round, self.history, self.winners = [0] * self.seats, 1, [], None
        self.start_turn(0)

    def start_turn(self, seat):
        self.seat, self.first_roll = seat, True
        self.dice = [0, 0, 0] if seat == self.house else self.roll([])

    def roll(self, kept):
        dice = self.luck.dice()
        assert all(1 <= die <= 6 for die in dice)
        assert all(dice.count(die) >= kept.count(die) for die in kept), "a kept die changed"
        return sorted(dice)

    def draw(self, slot):
        number = self.luck.card(slot)
        self.pile.remove(number)
        return number

    def draw_help(self, seat):
        if not self.help_pile:
            self.help_pile, self.discards = self.discards, []
        card = self.luck.new_help(seat, self.hands[seat])
        self.help_pile.remove(card)
        self.hands[seat].append(card)

    def shown(self):
        return [(slot, self.cards[number]) for slot, number in enumerate(self.display) if number is not None]

    def actions(self):
        """What each legal move does."""
        if self.winners is not None:
            return {}
        if self.seat == self.house:
            slot, _ = max(self.shown(), key=lambda shown: (shown[1].points, -shown[0]))
            return {claim(SimpleNamespace(slot=slot)): (self.house_take, slot)}
        actions = {}
        for slot, card in self.shown():
            if is_met(card, self.dice):
                actions[claim(SimpleNamespace(slot=slot))] = (self.claim, slot, False)
                if self.first_roll and (self.help_pile or self.discards):
                    actions[claim_for_help(SimpleNamespace(slot=slot))] = (self.claim, slot, True)
        if not actions:
            actions[PASS] = (self.end_turn, False)
        for count in (1, 2, 3) if self.first_roll else ():
            for positions in combinations(range(3), count):
                actions[reroll(positions)] = (self.reroll, positions)
        for card in self.hands[self.seat]:
            for position in range(3):
                actions[play_help(card, position)] = (self.help, card, position)
        return actions

    def legal(self):
        return sorted(self.actions())

    def play(self, move):
        action, *arguments = self.actions()[move]
        self.history.append([self.seat, move, list(self.dice), 0])
        action(*arguments)

    def reroll(self, positions):
        self.first_roll = False
        self.dice = self.roll([die for position, die in enumerate(self.dice) if position not in positions])

    def help(self, card, position):
        self.hands[self.seat].remove(card)
        self.played.append(card)
        if card.kind.startswith("reroll"):
            self.reroll([position] if card.kind == "reroll_one" else [0, 1, 2])
            return
        die = self.dice[position]
        die = {"add": die + card.value, "set": card.value, "flip": 7 - die}[card.kind]
        self.dice[position] = die - 6 if die > 6 else die + 6 if die < 1 else die
        self.dice.sort()
        self.first_roll = False

    def score(self, slot, bonus):
        points = self.cards[self.display[slot]].points + bonus
        self.scores[self.seat] += points
        self.history[-1][3] = points
        self.display[slot] = self.draw(slot) if self.pile else None

    def claim(self, slot, for_help):
        self.score(slot, self.options.perfect_bonus if self.first_roll and not for_help else 0)
        if for_help:
            self.draw_help(self.seat)
        self.end_turn(True)

    def end_turn(self, claimed):
        self.discards += self.played
        self.played = []
        if self.house:
            self.house_takes = 1 if claimed else 2
            self.go_on_solo()
        elif self.seat + 1 < self.seats:
            self.start_turn(self.seat + 1)
        else:
            self.end_round(max(self.scores) > self.options.target)

    def house_take(self, slot):
        self.score(slot, 0)
        self.house_takes -= 1
        self.go_on_solo()

    def go_on_solo(self):
        if max(self.scores) >= self.options.target:
            self.end_game()
        elif self.house_takes and self.shown():
            self.start_turn(self.house)
        else:
            self.end_round(False)

    def end_round(self, target_passed):
        if target_passed or not self.pile or self.round == self.options.max_rounds:
            self.end_game()
        else:
            self.round, self.history = self.round + 1, []
            self.start_turn(0)

    def end_game(self):
        self.winners = [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]
        if self.house and len(self.winners) == 2:
            self.winners = [self.house]

    def card_view(self, number, slot):
        card = self.cards[number]
        faces = [] if card.kind == "rolls" else list(card.faces)
        return [card.points, card.kind, faces, card.total, slot, number, card.rolls]

    def view(self):
        order = [(self.seat + step) % self.seats for step in range(self.seats)]
        names = ("target", "perfect_bonus", "display", "starting_help", "max_rounds")

        def listed(cards):
            return sorted(cards, key=lambda card: card.number)

        return {
            "legal": self.legal(),
            "dice": self.dice,
            "can_reroll": self.first_roll,
            "perfect": self.first_roll,
            "display": [self.card_view(self.display[slot], slot) for slot, _ in self.shown()],
            "help_cards": listed(self.hands[self.seat]),
            "help_discards": listed(self.discards + self.played),
            "help_deck": self.help_deck,
            "pile": [self.card_view(number, -1) for number in sorted(self.pile)],
            "scores": [self.scores[seat] for seat in order],
            "help_counts": [len(self.hands[seat]) for seat in order],
            "round": self.round,
            "seat": self.seat,
            "house": order.index(self.house) if self.house else None,
            "history": [[order.index(seat), *rest] for seat, *rest in self.history[-48:]],
            "rules": [self.players, *(getattr(self.options, name) for name in names)],
        }
