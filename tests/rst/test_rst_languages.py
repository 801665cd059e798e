"""Discourse trees in other languages, and the language that a parser records."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from helpers import SAMPLE, TEXT
from texts import LONG_GERMAN, UNITS

import spacy_edu
from spacy_edu import EduError
from spacy_edu.data.relations import GUM_RELATIONS, SAME_UNIT, relation_class
from spacy_edu.models import rst_model
from spacy_edu.models.resolve import load_parser
from spacy_edu.project import rst, treebanks
from spacy_edu.rst.joining import joined_text
from spacy_edu.storage.folders import write_folder
from spacy_edu.storage.model_files import ModelFiles, as_json

TREEBANKS = {"de": "deu.rst.pcc", "fa": "fas.rst.prstc", "zh": "zho.rst.gcdt", "ru": "rus.rst.rrg"}
TREEBANKS |= {"es": "eng.erst.gum"}
RS3 = """<rst><header><relations><rel name="grund" type="rst"/></relations></header><body>
<segment id="1">{}</segment><segment id="2" parent="1" relname="grund">{}</segment></body></rst>"""


def parsing(language, **settings):
    nlp = spacy_edu.load(lang=language)
    nlp.add_pipe("rst_parser", config=settings)
    return nlp


def model_of(nlp):
    return nlp.get_pipe("rst_parser")._engine.parser


def write_german_trees():
    Path("trees").mkdir()
    for number in range(3):
        halves = LONG_GERMAN.replace("heute", f"um {number} Uhr").split(",", 1)
        Path(f"trees/{number}.rs3").write_text(RS3.format(*halves), "utf-8")


@pytest.mark.parametrize("language", TREEBANKS)
def test_a_language_gets_its_treebank_and_any_other_gets_gums(language):
    model = model_of(parsing(language))
    assert (model.language, model.guidelines) == (language, TREEBANKS[language])
    relations = {relation for _, relation in model.labels}
    assert (relations <= dict(GUM_RELATIONS).keys()) == (language not in ("de", "fa"))


def test_guidelines_name_a_treebank():
    assert model_of(parsing("de", guidelines="eng.erst.gum")).guidelines == "eng.erst.gum"
    with pytest.raises(EduError, match=r'guidelines must be "deu\.rst\.pcc".*got \'pcc\''):
        parsing("de", guidelines="pcc")
    with pytest.raises(EduError, match='or name "multilingual"'):
        parsing("en", model="default", guidelines="deu.rst.pcc")


def test_an_english_parser_refuses_another_language_unless_it_recorded_none(tmp_path):
    with pytest.raises(EduError, match="is for the language 'en', and the language here is 'de'"):
        parsing("de", model="accurate")
    files = load_parser("default").stored.files
    settings = {key: json.loads(files["parser.json"])[key] for key in ("design", "labels")}
    write_folder(tmp_path, ModelFiles({**files, "parser.json": as_json(settings)}))
    assert model_of(parsing("de", model=str(tmp_path))).language == "xx"


def test_an_english_base_refuses_a_corpus_in_another_language(cli):
    write_german_trees()
    code, output, errors = cli("train-parser", "trees", "--output", "parser")
    assert code == 1 and not output and "0.rs3" in errors and "--lang de" in errors


def test_each_treebank_but_the_german_has_a_relation_that_joins_units():
    for language in TREEBANKS:
        labels = load_parser("multilingual", language).labels
        assert (SAME_UNIT in {relation_class(name) for _, name in labels}) == (language != "de")


def test_a_unit_is_joined_without_a_space_in_a_script_that_has_none():
    assert (
        joined_text([0, 2], ["这个计划，", "周五宣布，", "失败了。"].__getitem__)
        == "这个计划失败了。"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "cause"),
    [
        ("de", "cause reason"),
        ("fa", "cause explanation"),
        ("zh", "causal"),
        ("ru", "causal"),
        ("es", "causal"),
    ],
)
def test_a_cause_is_found_in_each_language(language, cause):
    doc = parsing(language)("".join(UNITS[language]))
    first, second, _ = doc._.edus
    (node,) = (n for n in doc._.rst_tree.walk() if (n.span.start, n.span.end) == (0, second.end))
    (satellite,) = (child for child in node.children if child.nuclearity == "satellite")
    assert satellite.relation.partition("-")[0] in cause.split() and 0 < satellite.score < 1
    assert doc._.rst_tree.summary(2 * len(doc.text))[0].text.startswith(first.text)


@pytest.mark.slow
def test_a_saved_pipeline_keeps_its_parser(tmp_path):
    nlp, text = parsing("es"), "".join(UNITS["es"])
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert model_of(copy) == model_of(nlp)
        assert copy(text).spans["edu"].attrs == nlp(text).spans["edu"].attrs


@pytest.mark.slow
def test_parse_takes_many_languages_with_one_encoder_for_all(cli):
    texts = {code: "".join(UNITS[code]) for code in TREEBANKS}
    srsly.write_jsonl("a.jsonl", [{"text": text} for text in texts.values()])
    rst_model._running_encoder.cache_clear()
    rst_model.load_discourse_parser.cache_clear()
    assert cli("parse", "a.jsonl", "--lang", "auto", "--output", "b.jsonl")[0] == 0
    assert rst_model._running_encoder.cache_info().misses == 1
    found = [(d.fields["language"], d.rst_tree.edu_count) for d in spacy_edu.read("b.jsonl")]
    assert found == [(code, 3) for code in texts]


@pytest.mark.slow
def test_a_tree_is_finished_and_drawn_in_another_language(cli):
    *linked, loose = UNITS["de"]
    rs3 = RS3.format(*linked).replace("</body>", f'<segment id="3">{loose}</segment></body>')
    Path("a.rs3").write_text(rs3, "utf-8")
    assert cli("parse", "a.rs3", "--lang", "de", "--keep-tree", "--output", "b.rs3")[0] == 0
    (document,) = spacy_edu.read("b.rs3")
    assert len(document.rst_tree.roots) == 1
    assert "grund" in [node.relation for node in document.rst_tree.nodes]
    assert 'xml:lang="de"' in cli("parse", "a.rs3", "--lang", "de", "--to", "svg")[1]


@pytest.mark.slow
def test_a_parser_is_trained_for_a_language_and_brings_that_language_along(cli):
    write_german_trees()
    arguments = "--dev", "trees/0.rs3", "--lang", "de-AT", "--epochs", "1", "--output", "mine"
    assert cli("train-parser", "trees", *arguments)[0] == 0
    assert load_parser("mine").language == "de" and load_parser("mine").encoder.pretrained
    Path("a.txt").write_text("".join(UNITS["de"]), "utf-8")
    code, output, errors = cli("parse", "a.txt", "--rst-model", "mine")
    assert (code, errors, output.count("rel2par grund")) == (0, "", 2)
    assert "is for the language 'de'" in cli("parse", "a.txt", "--rst-model=mine", "--lang=fr")[2]


@pytest.mark.slow
def test_the_workflow_gives_each_treebank_a_parser_with_its_own_relations(project, monkeypatch):
    from spacy_edu.project import gum

    monkeypatch.chdir(project)
    gum.convert(SAMPLE, Path("corpus"))
    rst.convert_gum(SAMPLE, Path("corpus"), Path("gum"))
    write_german_trees()
    Path("russian").mkdir()
    for split in gum.SPLITS:
        shutil.copytree("trees", f"banks/deu.rst.pcc/{split}")
        name = next(spacy_edu.read(f"gum/{split}.spacy")).name
        Path(f"russian/{name}_RU.rs3").write_text(RS3.format(*UNITS["ru"][:2]), "utf-8")
    Path("tiny.cfg").write_text(
        '[parser]\nencoder = "shallow"\nepochs = 1\nlearning_rate = 0.0001\n[corpora]\n'
        'deu.rst.pcc = ["de", 1]\nrus.rst.rrg = ["ru", 1]\neng.erst.gum = ["en", 1]\n'
    )
    treebanks.convert(Path("tiny.cfg"), Path("banks"), "russian", Path("gum"), Path("converted"))
    treebanks.train(Path("tiny.cfg"), Path("converted"), Path("family"))
    german, other = (load_parser("family", language) for language in ("de", "it"))
    assert german.labels == (("NS", "grund"),) and german.encoder == other.encoder
    assert other.guidelines == "eng.erst.gum" and ("NS", "grund") not in other.labels
    assert parsing("en", model="family")(TEXT)._.rst_tree.children

    second_stage = Path("tiny.cfg").read_text().replace('encoder = "shallow"', 'start = "family"')
    Path("second.cfg").write_text(second_stage.replace("0.0001", "1e-9\nhead_learning_rate = 1e-9"))
    treebanks.train(Path("second.cfg"), Path("converted"), Path("continued"))
    for language in ("de", "ru", "it"):
        before, after = (load_parser(n, language).weights() for n in ("family", "continued"))
        for name, weights in before.items():
            assert after[name] == pytest.approx(weights, abs=1e-5), name
