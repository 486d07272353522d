"""What is said of each kind of problem, doubt and news."""

from kabal.wording.language import gettext, ngettext
from kabal_engine.rules.problems import Trouble


def trouble_templates(count: int) -> dict[Trouble, str]:
    """`problem_text` fills in the placeholders."""
    return {
        Trouble.DOUBLED_CARD: gettext("{first} is there twice."),
        Trouble.THIRD_COPY: gettext(
            "{first} is there three times or more, and more often than the pack has it."
        ),
        Trouble.UNDER_FOUNDATION: gettext(
            "{first} is in play, but should lie under {rest} on its foundation."
        ),
        Trouble.TWIN_FOUNDATIONS: gettext("{all} are on two foundations of the same suit."),
        Trouble.BROKEN_RUN: gettext("in column {column}, {first} cannot lie on {rest}."),
        Trouble.UNFILLABLE_RUN: gettext(
            "in column {column}, the ?? in the run match no cards that are left."
        ),
        Trouble.CARD_COUNT: ngettext(
            "there is {count} card, not {needed}.", "there are {count} cards, not {needed}.", count
        ),
        Trouble.GAP_UNDER: gettext("{all} cannot still be there when a card beneath has gone."),
        Trouble.GAP_IN_ROW: gettext("a card has gone from row {count}, though another lies on it."),
        Trouble.ACE_GONE: gettext("an ace is missing, and no ace can be removed."),
        Trouble.UNPAIRED: gettext("the cards that have gone do not pair to 13."),
        Trouble.UNFINISHED_RUN: gettext(
            "{first} stands for a finished run, which only a king can."
        ),
        Trouble.UNEVEN_STOCK: ngettext(
            "the stock holds {count} card, which does not go evenly onto the columns.",
            "the stock holds {count} cards, which do not go evenly onto the columns.",
            count,
        ),
        Trouble.CELLS_OVERFULL: gettext(
            "{all} cannot lie in the free cells, as the rules give {count}."
        ),
        Trouble.FACE_DOWN: gettext(
            "column {column} has a face-down card, but in this game all lie face up."
        ),
        Trouble.ILLEGAL_IN_COLUMN: gettext("{first} cannot lie on {rest}. Put it back {origin}."),
        Trouble.ILLEGAL_ON_FOUNDATION: gettext("{first} cannot go up yet. Put it back {origin}."),
        Trouble.NOT_A_KING: gettext(
            "only a king may fill an empty column. Put {first} back {origin}, or play on if your "
            "rules allow it."
        ),
        Trouble.NOT_A_NEIGHBOUR: gettext(
            "{first} is not one rank above or below {rest}. Put it back."
        ),
        Trouble.NOT_OUTRANKED: gettext("no higher card lets {first} be removed. Put it back."),
        Trouble.NOT_A_PAIR: gettext("{all} do not make 13. Put them back."),
        Trouble.OTHER_RULE: gettext(
            "that fits another house rule: {rules}. Play on and I will switch to it for this "
            "game, or else take the move back."
        ),
        Trouble.UNEXPLAINED: gettext(
            "no legal move puts {all} there, and the cards cannot lie so."
        ),
        Trouble.COLUMN_RAN_OUT: gettext(
            "I counted on more face-down cards in column {column}. Is it empty?"
        ),
        Trouble.NO_CARDS: gettext(
            "I see no cards. Point the camera so that the game fills the picture."
        ),
        Trouble.NO_TABLE: gettext(
            "I see cards, but no game that I know. Get all the columns, or the whole pyramid, "
            "into view."
        ),
        Trouble.OTHER_GAME: gettext(
            "these cards break so many rules that I take them for a game that I do not know."
        ),
        Trouble.NO_COLOUR: gettext(
            "the picture is grey, so I cannot tell red from black. Take it in colour."
        ),
        Trouble.NEVER_STILL: gettext("the picture keeps moving. Steady the camera."),
        Trouble.HAND_ON_COLUMN: gettext("let me see column {column} for a moment."),
        Trouble.HAND_ON_ROW: gettext("let me see row {count} for a moment."),
        Trouble.HAND_ON_STOCK: gettext("let me see the stock for a moment."),
        Trouble.HAND_ON_WASTE: gettext("let me see the waste for a moment."),
        Trouble.HAND_ON_FOUNDATIONS: gettext("let me see the foundations for a moment."),
        Trouble.HAND_ON_CELLS: gettext("let me see the free cells for a moment."),
        Trouble.TOO_DARK: gettext("the picture is too dark. Put on more light."),
        Trouble.TOO_BLURRED: gettext(
            "the picture is blurred. Steady the camera, wipe the lens, let it focus."
        ),
        Trouble.TOO_FAR: gettext("the cards are too small to read well. Move the camera closer."),
        Trouble.TOO_STEEP: gettext(
            "the camera looks too flatly across the table. Raise it, so that it looks down."
        ),
        Trouble.CUT_OFF: gettext(
            "column {column} is cut off. Move the camera back, or the cards into view."
        ),
        Trouble.PYRAMID_CUT_OFF: gettext("the pyramid may be cut off. Move the camera back."),
        Trouble.NO_ROOM: gettext(
            "a long column would run out of the picture. Move the camera back, or the cards "
            "further from you."
        ),
        Trouble.STRAY_CARD: gettext("I left out {all}, lying outside the game's piles."),
        Trouble.SECOND_DECK: gettext("{first} looks as if it is from another deck."),
        Trouble.OTHER_BACK: gettext(
            "a face-down card has another colour. Is it from another deck?"
        ),
        Trouble.JOKER: gettext("there is a joker on the table. Take it away."),
        Trouble.WHICH_CARD: gettext("is that {choice}{place}?"),
        Trouble.UNREAD_CARD: gettext(
            "did I miss a card in column {column}? Let every corner there show."
        ),
        Trouble.WHICH_PILE: gettext(
            "did I put {all} in the right pile? Keep the waste beside the stock."
        ),
        Trouble.WHICH_COLUMNS: gettext(
            "did I number the columns as you do? It helps to space them evenly."
        ),
        Trouble.WHICH_GAME: gettext("is this {games}? Name the game if I chose the wrong one."),
        Trouble.WHOLE_TABLE: gettext("do the cards lie as I have drawn them?"),
        Trouble.WHICH_UNCOVERED: gettext(
            "is {choice} the uncovered card{place}? Square the pile up."
        ),
        Trouble.UNREAD_IN_ROW: gettext(
            "did I miss a card in row {count}? Let every corner there show."
        ),
        Trouble.WHICH_ORDER: gettext(
            "do {all} follow each other in that order? Let every corner there show."
        ),
        Trouble.NEW_GAME: gettext("a new game is dealt."),
        Trouble.JOINED: gettext("I am joining a game under way, so I know only what shows."),
        Trouble.RESUMED: gettext("this is the saved game, and I go on with it."),
        Trouble.TAKEN_BACK: gettext("that was taken back."),
        Trouble.ADOPTED: gettext(
            "I go by the table as it lies now, and keep what I remember that still fits."
        ),
        Trouble.RULES_CHANGED: gettext("the house rules are switched: {rules}."),
        Trouble.DEAL_WITHDRAWN: gettext(
            "the deal that I found was proved to come out by other rules. Ask for a new one."
        ),
        Trouble.KNOWN_DEAL: gettext("this is the deck that I was shown, so I know every card."),
        Trouble.DEALT_OTHERWISE: gettext(
            "this is the deck that I was shown, but dealt in another order, such as pile by "
            "pile. That makes it another deal, so I solve it again."
        ),
        Trouble.OTHER_DECK: gettext(
            "this is not the order that I was shown, so I know only what shows."
        ),
        Trouble.KNOWN_STOCK: gettext("I now know the whole stock."),
        Trouble.REVERSED_THREES: gettext(
            "those three came in reverse, so I take the rest of this pass that way and solve it "
            "again. From the next pass on, flip each three as one packet."
        ),
        Trouble.TOO_SLOW: gettext(
            "I get too few pictures a second to see every move, so I may miss a card that you "
            "turn quickly. I catch up when you pause."
        ),
        Trouble.CERTAIN_WIN: gettext(
            "only easy moves are left. Play them out or sweep up the cards: it counts as a win."
        ),
        Trouble.WON: gettext("you have won!"),
        Trouble.STOPPED: gettext("the game has stopped."),
        Trouble.DAMAGED_SAVE: gettext("a saved file is damaged. {detail}"),
        Trouble.COPIED: gettext(
            "another Kabal is playing this game, so I go on with a copy of it."
        ),
        Trouble.STILL_WINNABLE: gettext("the game can still be won."),
        Trouble.NOT_SAVED: gettext("the game is not saved. {detail}"),
    }
