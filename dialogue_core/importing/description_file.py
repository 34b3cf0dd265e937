"""Write a `domain.toml` that shows its reader what can be edited."""

import msgspec
import tomli_w

from dialogue_core.description import Description

_GUIDE = """\
# Edit freely, then run `askback domain check` on this folder.
# `askback domain import FILE --out DIR --catalogue-only` brings in new rows and keeps this file.
#
# Under a slot:
#   role     = "search" (asked for), "filter" (used if brought up) or "detail" (told on request)
#   type     = "number", "date" or "time"             so that it can be bounded and sorted
#   unit     = "kg"                                   of a number
#   label    = "part of town"                         what replies call the slot
#   aliases  = ["district"]                           what else users call the slot
#   synonyms = { centre = ["downtown", "central"] }   what else users call a value
#   ask      = "Which part of town?"                  the question that asks for it
#   phrase   = "in the {value}"                       after the noun; or "{value}-star {noun}"
#
# To let users book, order or apply, add a task at the end:
#   [tasks.book]
#   label  = "book a table"
#   fields = { day = { type = "date" }, people = { type = "number", min = 1, max = 12 } }

"""


def render_description(description: Description) -> str:
    fields = msgspec.to_builtins(description) | {"noun": description.noun}
    return _GUIDE + tomli_w.dumps(fields)
