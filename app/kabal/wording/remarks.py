"""The engine's aims, reasons, drawbacks and refusals in words."""

from kabal.wording.language import gettext, ngettext, pgettext
from kabal.wording.phrases import card_name, listed
from kabal_engine.advice.aims import Aim, Point
from kabal_engine.search.answers import Drawback, Reason, Refusal, Remark


def aim_text(aim: Aim, count: int = 1) -> str:
    """`count` is the number of steps that reach the aim."""
    text = _named(aim)
    if count == 1:
        return "" if aim.is_plain else text
    spelled = dict(
        enumerate(
            pgettext("counts of moves", "two three four five six seven eight nine ten").split(), 2
        )
    )
    return gettext("{aim}, in {count} steps").format(aim=text, count=spelled.get(count, count))


def goal_text(goal: Aim) -> str:
    """The reason for a stage on the way to it."""
    return gettext("it prepares what comes later ({aim})").format(aim=_named(goal))


def _named(aim: Aim) -> str:
    return _aims()[aim.point].format(cards=listed(map(card_name, aim.cards)), column=aim.column)


def remark_text(remark: Remark) -> str:
    kind, count = remark.kind, remark.count
    if isinstance(kind, Reason):
        template = _reasons(count)[kind]
    elif isinstance(kind, Drawback):
        template = _drawbacks(count)[kind]
    else:
        template = _refusals(count)[kind]
    card, other = (one and card_name(one) for one in (remark.card, remark.other))
    return template.format(card=card, other=other, column=remark.column, count=count)


def _aims() -> dict[Point, str]:
    return {
        Point.FINISH: gettext("finish the game"),
        Point.FINISH_RUN: gettext("finish a run from king to ace"),
        Point.UNCOVER: gettext("uncover the card in column {column}"),
        Point.EMPTY: gettext("empty column {column}"),
        Point.FILL_AND_DEAL: gettext("fill the empty columns and deal"),
        Point.TIDY_AND_DEAL: gettext("tidy up and deal"),
        Point.FREE: gettext("free {cards}"),
        Point.JOIN: gettext("join {cards}"),
        Point.HOME: gettext("get {cards} home"),
        Point.REMOVE: gettext("take away {cards}"),
        Point.PLAY_OFF: gettext("get {cards} onto the waste"),
        Point.PLAY: gettext("play {cards}"),
        Point.TURN: gettext("get to a new card"),
    }


def _reasons(count: int) -> dict[Reason, str]:
    return {
        Reason.WON: gettext("the game has come out"),
        Reason.TURN_UP: gettext("the next move depends on it"),
        Reason.SHOW_WASTE: gettext("the next move depends on it"),
        Reason.SHOW_STOCK: gettext("the next move depends on it"),
        Reason.STUCK: gettext("no move can help"),
        Reason.LOST: gettext("no way of playing wins from here"),
        Reason.WINS: gettext("it leads to a certain win"),
        Reason.LOOK_THROUGH: gettext(
            "seeing the whole stock first costs nothing, and improves every choice"
        ),
        Reason.NEW_CARD: gettext("no move on the table is better"),
        Reason.KNOWN_CARD: gettext("that card can be played"),
        Reason.BEST_GUESS: gettext("it did best in the games that I tried"),
        Reason.MOST_CARDS: gettext("I find no way that gets more cards out"),
        Reason.LONG_SHOT: gettext("a win is very unlikely, so this goes for the most cards"),
        Reason.FAN_OUT: gettext("I need to see every card in it"),
        Reason.SAFE: ngettext("no other card needs it", "no other card needs them", count),
        Reason.UNCOVERS: gettext("of several good ways, it did best in the games that I tried"),
        Reason.UNCOVERS_MOST: gettext("no column hides more"),
        Reason.CLEARLY_BEST: gettext(
            "it won clearly more of the games that I tried than any other way"
        ),
        Reason.ONLY_WAY: gettext("I see no other card that can be uncovered now"),
        Reason.FEWEST_TURNS: gettext("it is the quickest of the ways that are about as good"),
        Reason.GAP_FOR_KING: gettext("it empties a column, and a king is ready to fill it"),
        Reason.TAKES_BACK: gettext("a card from the foundations is worth more in a column here"),
        Reason.FROM_WASTE: gettext("it brings a card from the waste into play"),
        Reason.LAST_CHANCE: gettext("this is the last pass, so the card will not come round again"),
        Reason.SHIFTS_PACKETS: gettext("taking it brings up other cards on the next pass"),
        Reason.IN_PASSING: gettext(
            "it is unlikely to be in the way, and saves turning to it later"
        ),
        Reason.SPARE: ngettext(
            "you can win without building on it", "you can win without building on them", count
        ),
        Reason.FREES_CELL: gettext("it frees a cell"),
        Reason.MAKES_GAP: gettext("it empties column {column}, which makes room for longer runs"),
        Reason.FREES_CARD: gettext("it frees {card} for its foundation"),
        Reason.NEEDED_LATER: gettext("it uncovers {card}, which is needed later"),
        Reason.DIGS: gettext("it digs towards {card}"),
        Reason.CLEARS_COLUMN: gettext("it is a step towards emptying column {column}"),
        Reason.MAKES_PLACE: gettext("it clears the way for {card} to go on {other}"),
        Reason.ONLY_MOVE: gettext("the rules leave no other move"),
        Reason.LONE_KING: gettext("a king needs no partner"),
        Reason.FREES_CARDS: gettext("no other move did better in the games that I tried"),
        Reason.BEST_PAIR: gettext("it leaves the best partners for the other cards"),
        Reason.SAVES_PARTNER: gettext("the cards that could go now are worth more later"),
        Reason.FINISHES_RUN: gettext("the run leaves the table, which makes room"),
        Reason.EMPTIES_COLUMN: gettext("it also empties a column, which can take any card"),
        Reason.JOINS_SUIT: gettext("it also joins cards of one suit, which then move together"),
        Reason.TURNS_CARD: gettext(
            "of the ways to turn up a card, it leaves the best table that I found"
        ),
        Reason.FILLS_GAPS: gettext(
            "I see no way to turn up a card, and no column may be empty at a deal"
        ),
        Reason.TIDIES: gettext("the new cards will cover every column, so do this first"),
        Reason.DEALS: gettext("I see no useful move"),
        Reason.NO_PLAN: gettext("I found no move that helps, but could not try them all"),
    }


def _drawbacks(count: int) -> dict[Drawback, str]:
    return {
        Drawback.RUSHES: gettext("on its foundation, {card} can no longer carry {other}"),
        Drawback.NO_KING: gettext("it would empty column {column} with no king ready to fill it"),
        Drawback.HIDES_FEWER: ngettext(
            "column {column} hides fewer cards, only one",
            "column {column} hides fewer cards, only {count}",
            count,
        ),
        Drawback.TAKES_PLACE: gettext("it takes the place on {other} that {card} needs"),
        Drawback.USES_PARTNER: gettext("it uses up {card}, which is better spent on {other}"),
        Drawback.FILLS_GAP: gettext("it uses up an empty column"),
        Drawback.UNCOVERS_NONE: gettext(
            "it leaves the card in column {column} covered, and uncovers no other"
        ),
        Drawback.PASSES_BY: gettext("it covers {card}, which can be played now"),
        Drawback.FREES_FEWER: gettext("it frees fewer cards"),
        Drawback.SPENDS_PAIR: gettext("those cards are worth more later"),
        Drawback.OFF_SUIT: gettext("it leaves fewer cards joined in suit"),
        Drawback.BURIES: gettext("it buries {card} under a higher card"),
        Drawback.TAKES_CELL: gettext("it takes up a free cell"),
        Drawback.BLIND: gettext("you would choose before you know the stock"),
        Drawback.UNPROVED: gettext("I found no certain win after it"),
        Drawback.UNNAMED: gettext("worse"),
    }


def _refusals(count: int) -> dict[Refusal, str]:
    return {
        Refusal.GAME_IS_WON: gettext("the game is won already"),
        Refusal.OTHER_GAME: gettext("this game has no such move"),
        Refusal.NOT_SHOWING: gettext("{card} does not lie face up on the table"),
        Refusal.NOT_IN_COLUMN: gettext("{card} does not show in column {column}"),
        Refusal.HAS_GONE: gettext("{card} has been removed"),
        Refusal.COVERED: gettext("{card} is covered by {other}"),
        Refusal.NO_TAKE_BACK: gettext("{card} may not leave its foundation"),
        Refusal.NO_RUN: gettext("the cards on {card} are no run that moves with it"),
        Refusal.MIXED_RUN: gettext("the run changes suit where {card} lies on {other}"),
        Refusal.WHICH_COLUMN: gettext(
            "{card} lies in two columns, so put @ and the column after the card, as in @{column}"
        ),
        Refusal.NO_COLUMN: gettext("there is no column {column}"),
        Refusal.ALREADY_THERE: gettext("{card} lies there already"),
        Refusal.UNTURNED: gettext("the last card in column {column} must be turned up first"),
        Refusal.ONLY_KING: gettext("only a king may fill an empty column"),
        Refusal.WRONG_RANK: gettext("{card} is not one lower than {other}"),
        Refusal.WRONG_COLOUR: gettext("{card} has the same colour as {other}"),
        Refusal.TOO_LONG: ngettext(
            "there is room to carry only one card there",
            "there is room to carry only {count} cards there",
            count,
        ),
        Refusal.NOT_DUE: gettext("the next card for that foundation is {other}"),
        Refusal.WHOLE_RUNS: gettext("only a whole run from king to ace leaves the table"),
        Refusal.CELLS_FULL: gettext("no cell is free"),
        Refusal.NO_BUILDING: gettext("a card can only be moved to an empty column"),
        Refusal.NOT_NEIGHBOUR: gettext("{card} is not one rank above or below {other}"),
        Refusal.NOT_OUTRANKED: gettext("no higher card in the suit of {card} lies uncovered"),
        Refusal.REMOVE_FIRST: gettext("{card} can be removed, and that comes first"),
        Refusal.NOT_13: gettext("{card} and {other} do not make 13"),
        Refusal.NEEDS_PARTNER: gettext("only a king goes alone"),
        Refusal.TABLE_FIRST: gettext("the pyramid has a move, and that comes first"),
        Refusal.MUST_MATCH: gettext("the waste card can be removed, so turning stops"),
        Refusal.STOCK_EMPTY: gettext("the stock is used up"),
        Refusal.STOCK_LEFT: gettext("the stock is not used up yet"),
        Refusal.NO_PASS: gettext("this is the last pass"),
        Refusal.GAP_AT_DEAL: gettext("every empty column must be filled first"),
    }
