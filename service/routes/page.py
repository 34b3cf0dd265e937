"""The demonstration page."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

FILES = Path(__file__).parent.parent / "page"

router = APIRouter(include_in_schema=False)


@router.get("/")
async def page() -> FileResponse:
    policy = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"
    return FileResponse(FILES / "index.html", headers={"Content-Security-Policy": policy})
