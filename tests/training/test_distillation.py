"""A teacher's labels, and the students that learn from them."""

import re
import shutil
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import pytest
import srsly
import torch
from helpers import EDUS, ROOT, SAMPLE, TEXT, run_project, sample_text, tiny_recipe
from thinc.api import Config
from torch.nn.functional import binary_cross_entropy_with_logits

from spacy_edu import EduError, read
from spacy_edu.data.ancestry import UNRECORDED, Ancestry
from spacy_edu.encoding.backends import load_network
from spacy_edu.encoding.encoder import Encoder, fingerprint
from spacy_edu.encoding.network import WindowNetwork
from spacy_edu.encoding.weights import EncoderWeights
from spacy_edu.models.resolve import load_encoder, load_model, load_parser
from spacy_edu.project import encoder, gum, teach
from spacy_edu.storage.folders import write_folder
from spacy_edu.storage.model_files import ModelFiles, as_json
from spacy_edu.training.curriculum import Curriculum
from spacy_edu.training.damage import DAMAGES
from spacy_edu.training.hard_cases import HardCases
from spacy_edu.training.loss import EncodedWindow, window_loss
from spacy_edu.training.recipe import Recipe, new_network
from spacy_edu.training.reserve import genre
from spacy_edu.training.saving import network_to_files
from spacy_edu.training.sentences import TrainingSentence, no_tree
from spacy_edu.training.teaching import TeacherLabels, most_doubted

HARD_CASE = {
    "genre": "verse",
    "words": ["We", "left", "because", "it", "rained"],
    "cuts": [2],
    "joins": [4],
    "unsure": [4],
}


@pytest.fixture
def teacher_labels(tmp_path):
    """Label one small Markdown file with the default model as the teacher."""
    (tmp_path / "text").mkdir()
    marked = TEXT.replace("stayed", "**stayed**")
    (tmp_path / "text" / "a.md").write_text(f"# Travel\n\n{marked}\n\n```\nx = 1\n```\n")
    teach.teach("default", str(tmp_path / "text"), tmp_path / "labels")
    return TeacherLabels.at(tmp_path / "labels")


def test_a_teacher_labels_the_words_that_the_layout_reads(teacher_labels):
    sentences = [sentence for excerpt in teacher_labels.documents() for sentence in excerpt]
    title, first, second = sorted(sentences, key=lambda s: f"Travel {TEXT} ".index(s.text))
    assert title.text + first.text + second.text == f"Travel {TEXT} "
    assert [sentence.opens_paragraph for sentence in (title, first, second)] == [True, True, False]
    pairs = [
        pair
        for sentence in (first, second)
        for pair in zip(sentence.words, sentence.edu_starts, strict=True)
    ]
    assert [word for word, odds in pairs if odds > 0.5] == [edu.split()[0] for edu in EDUS]
    assert any(0 < odds < 1 for _, odds in pairs)
    assert second.sentence_starts[0] > 0.9 > 0.1 > max(first.sentence_starts[1:])
    assert second.tree.phrases[0].label == "S" and second.tree.tags[0] == "PRP$"


def test_only_changed_text_is_labelled_again(teacher_labels, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(teach, "relabelled", lambda *given: calls.append(given) or [])
    teach.teach("default", str(tmp_path / "text"), teacher_labels.folder)
    assert not calls and TeacherLabels.at(teacher_labels.folder) == teacher_labels
    (tmp_path / "text" / "a.md").write_text("Other words.")
    teach.teach("default", str(tmp_path / "text"), teacher_labels.folder)
    assert len(calls) == 1 and not set(TeacherLabels.at(teacher_labels.folder).shards) & set(
        teacher_labels.shards
    )


def sentence_with(doubt, word="word", disagreement=0.0):
    """Make a paragraph of five words, in the middle of which a boundary has this probability."""
    starts = (1, 0, doubt, 0, 0), (1, 0, 0, 0, 0)
    return TrainingSentence(
        (word,) * 5, (True,) * 5, no_tree(5), *starts, True, False, disagreement=disagreement
    )


def test_the_teacher_gets_the_excerpts_that_the_student_doubts_most():
    document = [sentence_with(doubt) for doubt in (0.0, 0.5, 1.0, 0.2)]
    assert most_doubted([document], 0.5) == [[document[1]], [document[3]]]
    running = [document[0], *[replace(document[1], opens_paragraph=False)] * 5]
    assert list(map(len, most_doubted([running], 1))) == [4, 2]


def test_later_passes_take_only_the_excerpts_that_were_most_disputed():
    words = ["one", "two", "three", "four"]
    excerpts = [[sentence_with(0.5, word, rank)] for rank, word in enumerate(words)]
    recipe = Recipe("", 1, 0, 0, 0, batch_pieces=1, taught_epochs=3, disputed_share=0.5)
    tokenizer = EncoderWeights(load_encoder("shallow"), None).tokenizer
    with patch.dict(DAMAGES, clear=True):
        batches = Curriculum(recipe, tokenizer, str.split).batches([], excerpts)
    seen = Counter(s.words[0] for batch in batches for window in batch for s in window.sentences)
    assert seen == {"one": 1, "two": 1, "three": 3, "four": 3}


@pytest.fixture
def two_files(tmp_path):
    """Write a long file and a short one, whose paragraphs have four words."""
    (tmp_path / "text").mkdir()
    for name, verb, count in (("talk", "left", 20), ("note", "ate", 2)):
        paragraphs = (f"We {verb} at {hour}." for hour in range(count))
        (tmp_path / "text" / f"{name}.txt").write_text("\n\n".join(paragraphs))
    return str(tmp_path / "text")


def test_each_file_gives_a_limited_share_and_is_recorded(two_files, tmp_path):
    teach.teach("default", two_files, tmp_path / "out", words_per_file=16)
    labels = TeacherLabels.at(tmp_path / "out")
    assert Counter(excerpt[0].words[1] for excerpt in labels.documents()) == {"left": 4, "ate": 2}
    assert {"talk", "note"} <= labels.ancestry.texts
    assert load_model("default").ancestry.documents.keys() <= labels.ancestry.documents.keys()
    teach.teach("default", two_files, tmp_path / "out")
    assert len(list(TeacherLabels.at(tmp_path / "out").documents())) == 22


def test_a_parser_gives_trees_to_the_first_pages_of_each_file(two_files, tmp_path, monkeypatch):
    monkeypatch.setattr(teach, "_TREE_PAGE_CHARACTERS", 20)
    teach.teach_trees("default", two_files, tmp_path / "out", words_per_file=16)
    labels = TeacherLabels.at(tmp_path / "out")
    pages = [page for shard in labels.shards for page in read(labels.folder / shard)]
    assert [page.text.split("\n\n") for page in pages] == [
        [f"We {verb} at {hour}." for hour in (first, first + 1)]
        for verb, first in (("ate", 0), ("left", 0), ("left", 2))
    ]
    assert all(page.checked_rst_tree() for page in pages)
    assert {"talk", "note"} <= labels.ancestry.texts
    assert load_parser("default").ancestry.documents.keys() <= labels.ancestry.documents.keys()


def test_only_the_answered_gaps_of_a_hard_case_have_a_loss(tmp_path):
    srsly.write_jsonl(tmp_path / "cases.jsonl", [HARD_CASE])
    cases = HardCases.read(tmp_path / "cases.jsonl", 0.5)
    assert cases.ancestry.texts == {"cases", "verse"}
    network = WindowNetwork.from_weights(EncoderWeights(load_encoder("compact"), None))
    window = [EncodedWindow(cases.sentences, network.tokenizer(HARD_CASE["words"]))]
    odds = torch.tensor(network.read(window[0].pieces).boundaries[[2, 4], 0])
    expected = binary_cross_entropy_with_logits(odds, torch.tensor([0.92, 0.25]), reduction="sum")
    loss = window_loss(network, Recipe("", 1, 0, 0, 0, edu_weight=2), window, window)
    assert loss.item() == pytest.approx(expected.item() / len(HARD_CASE["words"]), rel=1e-3)
    srsly.write_jsonl(tmp_path / "cases.jsonl", [HARD_CASE | {"cuts": [9]}])
    with pytest.raises(EduError, match=r"cases\.jsonl is no file of hard cases"):
        HardCases.read(tmp_path / "cases.jsonl", 1)


def test_an_encoder_teaches_by_itself_and_a_temperature_softens_its_labels(tmp_path):
    write_folder(tmp_path / "encoder", load_encoder("compact").to_files())
    (tmp_path / "a.txt").write_text(TEXT)
    by_temperature = []
    for temperature in (1, 2):
        paths = str(tmp_path / "encoder"), str(tmp_path / "a.txt"), tmp_path / "out"
        teach.teach(*paths, temperature=temperature)
        labels = TeacherLabels.at(tmp_path / "out")
        by_temperature.append([p for s in next(labels.documents()) for p in s.edu_starts[1:]])
    assert sum(p > 0.5 for p in by_temperature[1]) == len(EDUS) - 2
    for sharp, soft in zip(*by_temperature, strict=True):
        assert soft == pytest.approx(sharp**0.5 / (sharp**0.5 + (1 - sharp) ** 0.5), abs=0.01)
    assert labels.ancestry.documents.keys() >= load_encoder("compact").learnt_documents


def test_a_page_never_ends_inside_fenced_code():
    parts = ["Run this.", "```\na = 1\n\nb = 2\n```", "It adds."]
    assert list(teach._pages("\n\n".join(parts), 1)) == parts


def test_labels_of_version_1_are_read_and_their_sources_are_unrecorded(teacher_labels):
    index = {"version": 1, "shards": teacher_labels.shards, "learnt_documents": ["abc"]}
    expected = [[replace(s, disagreement=0) for s in d] for d in teacher_labels.documents()]
    shard = teacher_labels.folder / teacher_labels.shards[0]
    srsly.write_json(shard, [[row[:7] for row in rows] for rows in srsly.read_json(shard)])
    srsly.write_json(teacher_labels.folder / "index.json", index)
    labels = TeacherLabels.at(teacher_labels.folder)
    assert list(labels.documents()) == expected
    assert labels.ancestry.documents == {"abc": ""} and labels.ancestry.texts == {UNRECORDED}


def test_labels_that_cannot_be_used_say_what_to_run(teacher_labels, tmp_path):
    (teacher_labels.folder / teacher_labels.shards[0]).write_text("[[[")
    with pytest.raises(EduError, match=f"{teacher_labels.shards[0]} is damaged.*run teach"):
        list(teacher_labels.documents())
    with pytest.raises(EduError, match=r"holds no finished labels.*run teach"):
        TeacherLabels.at(tmp_path)
    with pytest.raises(EduError, match="fast cannot teach"):
        teach.teach("fast", str(tmp_path / "text"), teacher_labels.folder)


def test_a_student_starts_with_its_starts_layers_and_cannot_have_more(project):
    recipe = encoder.read_recipe(tiny_recipe(project, layers=2))
    first = new_network(recipe, [])
    first.pretrained_model.encoder.layer[0].output.dense.bias.data += 3
    start = Encoder.from_files(network_to_files(first, None, ()))
    lowest, top = new_network(
        replace(recipe, frozen_layers=1), [], start
    ).pretrained_model.encoder.layer
    assert lowest.output.dense.bias.mean() > 2 > top.output.dense.bias.mean()
    assert [any(p.requires_grad for p in f.parameters()) for f in (lowest, top)] == [False, True]
    with pytest.raises(EduError, match="has 3 layers, and the encoder to start from only 2"):
        new_network(replace(recipe, layers=3), [], start)


@pytest.mark.slow
def test_the_weights_workflow_trains_a_teacher_and_ships_its_students(project):
    tiny = tiny_recipe(project).read_text()
    teacher = f"{tiny}reserves_documents = false\nhard_case_epochs = 1\n"
    (project / "configs/encoder_teacher.cfg").write_text(teacher)
    second = teacher.replace("epochs = 12", "epochs = 1")
    (project / "configs/encoder_teacher_second.cfg").write_text(second)
    student = (project / "configs/encoder_shallow.cfg").read_text()
    (project / "configs/encoder_shallow.cfg").write_text(
        re.sub(r"epochs = .*", "epochs = 0.3", student)
    )
    (project / "my text").mkdir()
    (project / "my text" / "a.txt").write_text(sample_text())
    srsly.write_jsonl(project / "assets/hard-cases.jsonl", [HARD_CASE])
    steps = "fetch", "convert-for-weights", "train-teacher", "teach"
    output = "".join(run_project(project, s, gum="assets/sample", text="my text") for s in steps)
    assert float(output.rpartition("tag accuracy ")[2][:4]) > 30
    teacher = load_encoder(str(project / "training/teacher"))
    assert len(teacher.learnt_documents) == 6 and all(teacher.ancestry.documents.values())
    assert teacher.ancestry.texts == {"hard-cases", "verse"}

    # The shipped encoder to start from has learnt from the real GUM, which the sample is not.
    with pytest.raises(AssertionError, match=r"commercial-only.* failed"):
        run_project(project, "rebuild-fast")
    lines = (project / "project.yml").read_text()
    (project / "project.yml").write_text(lines.replace(" --commercial-only", ""))
    output = run_project(project, "rebuild-fast")
    assert "Training on 4 documents, with 2 reserved" in output
    assert "boundary head" in output and "bracket" not in output
    student, start = (
        load_model(str(project / "spacy_edu/weights/fast")).encoder,
        load_encoder("shallow"),
    )
    assert not student.has_chart and student.rules.lookahead_words == 3
    assert len(student.learnt_documents - start.learnt_documents) == 4
    sources = teacher.ancestry | start.ancestry | Ancestry(texts=frozenset({"a"}))
    assert student.ancestry == sources
    assert not any("f_label" in name for name in load_network(student, None).state_dict())


@pytest.mark.parametrize("commercial_only", [False, True])
def test_a_teacher_that_learnt_what_it_may_not_is_refused(teacher_labels, project, commercial_only):
    gum.convert(SAMPLE, project)
    learnt = [fingerprint(d.text.split()) for d in read(project / "dev.spacy")]
    replace(teacher_labels, ancestry=Ancestry.of_fingerprints([*learnt, "other"])).finish()
    paths = tiny_recipe(project), project / "train.spacy", project / "dev.spacy", project / "out"
    count = len(learnt) + commercial_only
    with pytest.raises(EduError, match=f"teacher of .* learnt from {count} documents that are"):
        encoder.train(*paths, lessons=teacher_labels.folder, commercial_only=commercial_only)


def test_text_that_is_not_for_commercial_use_is_refused(teacher_labels, project):
    gum.convert(SAMPLE, project)
    replace(teacher_labels, ancestry=Ancestry(texts=frozenset({"web"}))).finish()
    paths = tiny_recipe(project), project / "train.spacy", project / "dev.spacy", project / "out"
    with pytest.raises(EduError, match="plain text 'web'"):
        encoder.train(*paths, lessons=teacher_labels.folder, commercial_only=True)


def test_a_start_that_learnt_a_reserved_document_is_refused(project):
    gum.convert(SAMPLE, project)
    files = dict(load_encoder("compact").to_files().files)
    learnt = [fingerprint(d.text.split()) for d in read(project / "train.spacy")]
    settings = srsly.json_loads(files["encoder.json"]) | {"learnt_documents": learnt}
    write_folder(project / "start", ModelFiles(files | {"encoder.json": as_json(settings)}))
    paths = tiny_recipe(project), project / "train.spacy", project / "dev.spacy", project / "out"
    with pytest.raises(EduError, match="start learnt from 2 documents that are reserved"):
        encoder.train(*paths, start=str(project / "start"))


def test_the_licence_switch_leaves_non_commercial_genres_out_of_train(project):
    copy = shutil.copytree(SAMPLE, project / "assets" / "gum")
    for path in [path for path in copy.rglob("*") if path.is_file()]:
        content = path.read_text("utf-8").replace("_howto_", "_whow_")
        path.unlink()
        path.with_name(path.name.replace("_howto_", "_whow_")).write_text(content, "utf-8")
    gum.convert(copy, project / "all")
    run_project(project, "convert")
    every_genre, commercial = (
        {genre(document.name) for document in read(project / folder / "train.spacy")}
        for folder in ("all", "corpus")
    )
    assert every_genre - commercial == {"whow"}


@pytest.mark.parametrize("name", ["compact", "shallow"])
def test_a_shipped_student_has_its_recipes_shape_and_rules(name):
    recipe = Recipe(**Config().from_disk(ROOT / f"configs/encoder_{name}.cfg")["encoder"])
    shipped = load_encoder(name)
    config = srsly.json_loads(shipped.stored.files["encoder.json"])["config"]
    assert (config["num_hidden_layers"], shipped.has_chart) == (recipe.layers, recipe.has_chart)
    assert shipped.rules.sentence_log_odds == recipe.sentence_log_odds
    assert shipped.rules.lookahead_words == recipe.lookahead_words
