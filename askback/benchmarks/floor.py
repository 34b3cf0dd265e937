"""The baseline of every serving benchmark: a FastAPI route that only validates a turn."""

import sys

import uvicorn
from fastapi import FastAPI

from dialogue_engine.request import TurnRequest
from service.server import UVICORN_OPTIONS

app = FastAPI()


@app.post("/sessions/{id}/turn")
async def constant(id: str, turn: TurnRequest) -> dict[str, int]:
    return {"turn": 1}


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]), **UVICORN_OPTIONS)
