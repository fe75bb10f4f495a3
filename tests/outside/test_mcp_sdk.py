"""Drives the server with the official Python SDK, which checks each result against the tool's output schema."""

import asyncio
import json
import subprocess

import httpx2
import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

from conftest import ROOT

QUESTIONS = [
    "how does Desk.remind reach deliver_mail",
    "who calls send",
    "what breaks if I change Loan",
    "what are the hubs",
    "how are fines capped",
    "src/lending/desk.py",
    "who calls nothing_at_all",
]


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_a_session(mode, tmp_path):
    server = StdioServerParameters(
        command=str(ROOT / "target/debug/quorum"),
        args=["mcp", "--repo", str(ROOT / "fixtures/lending")],
        env={"QUORUM_HOME": str(tmp_path)},
    )

    async def session():
        async with Client(server, mode=mode) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            while not (await client.call_tool("status", {})).structured_content["fresh"]:
                pass
            answers = [await client.call_tool("search", {"question": question}) for question in QUESTIONS]
            return tools, answers, await client.call_tool("search", {"question": " "})

    tools, answers, refusal = asyncio.run(session())
    assert list(tools) == ["search", "status", "note", "query", "work"]
    jsonschema.Draft202012Validator.check_schema(tools["search"].input_schema)
    for answer in answers:
        jsonschema.validate(answer.structured_content, tools["search"].output_schema)
        assert answer.content[0].text.startswith(answer.structured_content["summary"].splitlines()[0])
    hops = answers[0].structured_content["paths"][0]["hops"]
    assert [hop["name"] for hop in hops] == ["remind", "send", "send", "deliver_mail"]
    assert refusal.is_error and "empty" in refusal.content[0].text


@pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])
def test_clients_share_a_server_over_http(mode, quorum):
    environment = quorum.environment | {"QUORUM_TOKEN": "a-token-for-tests"}
    command = quorum.command("mcp", "--http", "0")

    async def session(url, name):
        async with httpx2.AsyncClient(headers={"Authorization": "Bearer a-token-for-tests"}, trust_env=False) as http:
            transport = streamable_http_client(url, http_client=http)
            async with Client(transport, mode=mode, client_info=Implementation(name=name, version="1")) as client:
                assert [tool.name for tool in (await client.list_tools()).tools] == [
                    "search",
                    "status",
                    "note",
                    "query",
                    "work",
                ]
                while not (await client.call_tool("status", {})).structured_content["fresh"]:
                    pass
                answers = [await client.call_tool("search", {"question": question}) for question in QUESTIONS]
                assert answers[0].structured_content["paths"][0]["hops"][-1]["name"] == "deliver_mail"
                return {answer.structured_content["receipt"]["id"]: name for answer in answers}

    async def team(url):
        return await asyncio.gather(session(url, "first"), session(url, "second"))

    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            first, second = asyncio.run(team(server.stdout.readline().strip()))
        finally:
            server.terminate()
    assert server.returncode == 0
    runs = json.loads(quorum.run("receipts", "--json", "--sql", "SELECT id, client FROM runs"))
    assert {run["id"]: run["client"] for run in runs} == first | second
