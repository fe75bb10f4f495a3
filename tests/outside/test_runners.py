"""The command that an answer prints, run by the real runner, meets the function that is broken."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NODE_MODULES = Path(__file__).resolve().parents[2] / ".ci/tools/node/node_modules"

PYTHON = {"pay.py": "def take_fee():\n    raise ValueError('the fee' + ' is broken')\n"}
GO = {
    "go.mod": "module shop\ngo 1.19\n",
    "pay.go": 'package shop\nfunc takeFee() { panic("the fee" + " is broken") }\n',
}
THROWS = "function takeFee() { throw new Error('the fee' + ' is broken'); }\n"
COMMON_JS = THROWS + "module.exports = { takeFee };\n"
REQUIRE = "const { takeFee } = require('../pay');\n"

PROJECTS = {
    "a pytest class beside unittest.mock": PYTHON
    | {
        "test_pay.py": "from unittest import mock\nfrom pay import take_fee\n"
        "class TestPay:\n    def test_fee(self): take_fee()\n    def test_other(self): pass\n"
    },
    "Django under a base class": PYTHON
    | {
        "manage.py": "import sys\nfrom django.conf import settings\nfrom django.core import management\n"
        "settings.configure()\nmanagement.execute_from_command_line(sys.argv)\n",
        "base.py": "from django.test import SimpleTestCase\nclass ShopCase(SimpleTestCase): pass\n",
        "test_pay.py": "from base import ShopCase\nfrom pay import take_fee\n"
        "class PayTests(ShopCase):\n    def test_fee(self): take_fee()\n    def test_other(self): pass\n",
    },
    "a Go suite with a build tag": GO
    | {
        "pay_test.go": '//go:build slow\n\npackage shop\nimport ("reflect"; "testing")\ntype PaySuite struct{}\n'
        "func (s *PaySuite) TestFee() { takeFee() }\n"
        "func TestPay(t *testing.T) { reflect.ValueOf(&PaySuite{}).Method(0).Call(nil) }\n"
    },
    "TestMain": GO | {"pay_test.go": 'package shop\nimport "testing"\nfunc TestMain(m *testing.M) { takeFee() }\n'},
    "Jest under a root with Vitest": {
        "package.json": '{"devDependencies": {"vitest": "3"}}',
        "web/package.json": '{"scripts": {"test": "jest"}, "devDependencies": {"@playwright/test": "1"}}',
        "web/pay.js": COMMON_JS,
        "web/[id]/pay.test.js": REQUIRE + "it('pays', () => takeFee());\n",
    },
    "Vitest": {
        "package.json": '{"type": "module", "devDependencies": {"vitest": "3"}}',
        "pay.js": "export " + THROWS,
        "(shop) [id]/pay.test.js": "import { it } from 'vitest';\nimport { takeFee } from '../pay.js';\n"
        "it('pays', () => takeFee());\n",
    },
    "Mocha": {
        "package.json": '{"scripts": {"test": "mocha"}}',
        "pay.js": COMMON_JS,
        "[id]/pay.test.js": REQUIRE + "it('pays', () => takeFee());\n",
    },
    "Playwright beside Jest": {
        "package.json": '{"scripts": {"test": "jest"}}',
        "pay.js": COMMON_JS,
        "(shop)/pay.spec.js": REQUIRE
        + "const { test } = require('@playwright/test');\ntest('pays', () => takeFee());\n",
    },
    "node:test": {
        "package.json": "{}",
        "pay.js": COMMON_JS,
        "[id]/pay.test.js": REQUIRE + "const { test } = require('node:test');\ntest('pays', () => takeFee());\n",
    },
}


@pytest.mark.parametrize("name", PROJECTS)
def test_the_printed_command_meets_the_broken_function(quorum, name):
    shutil.rmtree(quorum.repo)
    for path, text in PROJECTS[name].items():
        (quorum.repo / path).parent.mkdir(parents=True, exist_ok=True)
        (quorum.repo / path).write_text(text)
    (quorum.repo / "node_modules").symlink_to(NODE_MODULES)
    function = "take_fee" if "pay.py" in PROJECTS[name] else "takeFee"
    [command] = json.loads(quorum.run("search", "--json", f"which tests cover {function}"))["report"]["commands"]

    path = os.pathsep.join([str(Path(sys.executable).parent), str(NODE_MODULES / ".bin"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": ".", "CI": "1"}
    ran = subprocess.run(
        command, shell=True, cwd=quorum.repo, env=environment, capture_output=True, text=True, check=False
    )
    assert ran.returncode != 0, command
    assert "the fee is broken" in ran.stdout + ran.stderr, command
