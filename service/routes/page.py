"""The demonstration page and the API's reference. All their links are relative, for proxies."""

from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_FILES = Path(__file__).parent.parent / "page"

_CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # With these, the browser refuses to parse any string as markup.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
# Names carry no version, so a browser must ask each time, or it would mix two releases' files.
_REVALIDATE = {"Cache-Control": "no-cache"}
# Python would ask Windows' registry, which may call a script plain text. Browsers then refuse it.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def page() -> FileResponse:
    headers = _REVALIDATE | {"Content-Security-Policy": _CONTENT_POLICY}
    return FileResponse(_FILES / "index.html", headers=headers, media_type="text/html")


@router.get("/docs")
async def reference() -> Response:
    return get_swagger_ui_html(
        openapi_url="openapi.json", title="askback", swagger_favicon_url="static/icon.svg"
    )


class PageFiles(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_FILES)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_REVALIDATE)
        if media_type := _TYPES.get(Path(path).suffix):
            response.headers["Content-Type"] = media_type
        return response
