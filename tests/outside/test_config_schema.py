"""The schema that `quorum config --schema` prints, as an editor's validator reads it."""

import json
import subprocess
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads(subprocess.check_output([ROOT / "target/debug/quorum", "config", "--schema"]))


@pytest.mark.parametrize(
    "config", [ROOT / "config.json", *sorted(ROOT.glob("examples/**/*.json"))], ids=lambda path: path.name
)
def test_ready_configs_are_valid(config):
    jsonschema.validate(json.loads(config.read_text()), SCHEMA)


@pytest.mark.parametrize(
    "config",
    [
        {"expert": {}},
        {"experts": {"graph": {"vendor": "graphviz"}}},
        {"experts": {"graph": {"vendor": "scip", "options": {"graph": "x"}}}},
        {"gate": {"riddle": {}}},
    ],
)
def test_mistakes_are_not(config):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(config, SCHEMA)
