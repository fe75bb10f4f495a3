"""Graphviz and Mermaid draw the exported diagrams, and show awkward names as they are."""

import subprocess
from xml.etree import ElementTree

import pytest

from conftest import ROOT

NAMES = ['a "b" \\N &amp; <b>c.ts', "[id]#1;`x`|{y}%%.ts", "**end** __init__ $$é$$.ts", "- 1. fa:fa-x.ts"]


@pytest.fixture
def awkward(quorum):
    (quorum.repo / "base.ts").write_text("export function base() {}\n")
    for name in NAMES:
        (quorum.repo / name).write_text("import { base } from './base';\nbase();\n")
    return quorum


def test_graphviz(awkward):
    text = awkward.run("export", "--format", "dot", "--scope", "*.ts")
    svg = ElementTree.fromstring(
        subprocess.run(["dot", "-Tsvg"], input=text.encode(), capture_output=True, check=True).stdout
    )
    assert sorted(label.text for label in svg.iterfind(".//{*}text")) == sorted([*NAMES, "base.ts"])
    assert len(svg.findall(".//{*}g[@class='edge']")) == len(NAMES)


def test_mermaid(awkward, browser):
    page = browser.new_page()
    page.add_script_tag(path=ROOT / "src/web/node_modules/mermaid/dist/mermaid.min.js")
    text = awkward.run("export", "--format", "mermaid", "--scope", "*.ts")
    page.evaluate("async (text) => { document.body.innerHTML = (await mermaid.render('drawn', text)).svg }", text)
    # A long label is wrapped at its spaces.
    labels = {label.replace(" ", "") for label in page.locator(".node").all_text_contents()}
    assert labels == {name.replace(" ", "") for name in [*NAMES, "base.ts"]}
    assert page.locator(".flowchart-link").count() == len(NAMES)
