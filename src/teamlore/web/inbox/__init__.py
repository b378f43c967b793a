"""The inbox: one proposal at a time, beside the list of them all."""

from teamlore.web.inbox import deciding, editing, news, reading, undoing

PAGES = {"/": reading.page, "/news": news.stream, "/decided": undoing.page}
ACTIONS = {
    "/decide": deciding.decide,
    "/change": editing.change,
    "/undo": undoing.take_back_last,
    "/take-back": undoing.take_back_chosen,
}
