"""What the Dockerfile and the compose file say."""

import json
import re

import yaml

from tests.conftest import ROOT

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
REDIS_OPTIONS = SERVICES["redis"]["command"][1:]

_FINAL_STAGE = (ROOT / "Dockerfile").read_text().replace("\\\n", "").rpartition("\nFROM ")[2]


def instruction(name):
    return re.search(rf"^{name} (.*)$", _FINAL_STAGE, re.MULTILINE)[1]


def command_of(service):
    default = json.loads(instruction("CMD"))
    return json.loads(instruction("ENTRYPOINT")) + SERVICES[service].get("command", default)


def settings_of(service):
    """The image's variables under the service's, when the user has set none."""
    variables = dict(pair.split("=") for pair in instruction("ENV").split())
    variables |= SERVICES[service].get("environment", {})
    return {
        name.removeprefix("ASKBACK_").lower(): re.sub(r"\$\{\w+:-\}", "", value)
        for name, value in variables.items()
        if name.startswith("ASKBACK_")
    }
