"""JSON Lines: a record for each document or chunk."""

import json
from pathlib import Path

import pytest
from helpers import TEXT, read_one, saved, units

from spacy_edu import write

pytestmark = pytest.mark.usefixtures("cli")


def first_record(name):
    return json.loads(Path(name).read_text("utf-8").splitlines()[0])


@pytest.mark.parametrize("command", ["segment", "parse", "chunk"])
def test_a_record_names_its_models_and_keeps_a_users_field_of_that_name(cli, command):
    Path("a.csv").write_text(f"text,model\n{TEXT},Volvo 240\n")
    assert cli(command, "a.csv", "--model", "fast", "-o", "a.jsonl") == (0, "", "")
    record = first_record("a.jsonl")
    assert (record["model"], record["input_model"]) == ("fast", "Volvo 240")
    assert record.get("rst_model") == ("default" if command == "parse" else None)


def test_the_models_names_are_read_back_and_go_with_what_they_made(cli, parsing):
    doc = parsing(TEXT)
    for item in (doc._.rst_tree.children[0], doc):
        write(item, "a.jsonl")
        found = read_one("a.jsonl")
        assert (found.model, found.rst_model, found.fields) == ("default", "default", {})
    cli("convert", "a.jsonl", "-o", "b.jsonl")
    assert first_record("b.jsonl") == first_record("a.jsonl") | {"source": "a.jsonl"}
    cli("segment", "b.jsonl", "-o", "c.jsonl", "--model", "fast")
    assert [pair for pair in first_record("c.jsonl").items() if "model" in pair[0]] == [
        ("model", "fast")
    ]


def test_in_an_earlier_releases_record_model_is_the_users_field(cli):
    edus = [{"start_char": 0, "end_char": 2, "paragraph": 0}]
    record = {"model": "Volvo 240", "text": "Hi", "source": "cars.csv", "edus": edus}
    Path("a.jsonl").write_text(json.dumps(record))
    cli("convert", "a.jsonl", "-o", "b.jsonl")
    for found in map(read_one, ["a.jsonl", "b.jsonl"]):
        assert (found.model, found.source, found.fields) == (
            None,
            "cars.csv",
            {"model": "Volvo 240"},
        )


def test_a_json_array_with_offsets_as_pandas_writes_them(tmp_path):
    edus = '[{"start_char": 0.0, "end_char": 1.0}, {"start_char": "2", "end_char": "3"}]'
    (tmp_path / "a.json").write_text(f'[\n  {{"text": "a b",\n "edus": {edus}}}\n]')
    assert units(read_one(tmp_path / "a.json")) == ["a", "b"]


@pytest.mark.parametrize("first", ["[INFO] started", "[1, 2", "[{broken", "{", "[", "[3]"])
def test_a_broken_first_line_costs_only_itself(cli, first):
    saved("a.jsonl", f'{first}\n{{"text": "One"}}\n{{"text": "Two"}}\n')
    code, output, errors = cli("segment", "a.jsonl", "--keep-going")
    assert (code, output.split()) == (1, ["One", "Two"]) and "a.jsonl, line 1" in errors


def test_output_is_strict_json_and_conllu(cli):
    saved("a.jsonl", '{"id": "a b", "text": "NaN", "x": [NaN, 1e999, -Infinity, 1.5]}')
    record = json.loads(cli("segment", "a.jsonl", "--to", "jsonl")[1], parse_constant=pytest.fail)
    assert (record["text"], record["x"]) == ("NaN", [None, None, None, 1.5])
    assert "# sent_id = a_b-1\n" in cli("segment", "a.jsonl", "--to", "conllu")[1]
