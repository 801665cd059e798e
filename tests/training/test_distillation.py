"""A teacher's labels, and the students that learn from them."""

import shutil
from dataclasses import replace

import pytest
import srsly
import torch
from helpers import EDUS, ROOT, SAMPLE, TEXT, run_project, sample_text, tiny_recipe
from thinc.api import Config

from spacy_edu import EduError, read
from spacy_edu.data.ancestry import UNRECORDED, Ancestry
from spacy_edu.encoding.backends import load_network
from spacy_edu.encoding.encoder import fingerprint
from spacy_edu.encoding.network import WindowNetwork
from spacy_edu.encoding.weights import EncoderWeights
from spacy_edu.models.resolve import load_encoder, load_model
from spacy_edu.project import encoder, gum, teach
from spacy_edu.storage.folders import write_folder
from spacy_edu.storage.model_files import ModelFiles, as_json
from spacy_edu.training.curriculum import Curriculum
from spacy_edu.training.pruning import narrow
from spacy_edu.training.recipe import Recipe
from spacy_edu.training.reserve import genre
from spacy_edu.training.teaching import TeacherLabels


@pytest.fixture
def teacher_labels(tmp_path):
    """Label one small Markdown file with the default model as the teacher."""
    (tmp_path / "text").mkdir()
    marked = TEXT.replace("stayed", "**stayed**")
    (tmp_path / "text" / "a.md").write_text(f"# Travel\n\n{marked}\n\n```\nx = 1\n```\n")
    teach.teach("default", str(tmp_path / "text"), tmp_path / "labels")
    return TeacherLabels.at(tmp_path / "labels")


def test_a_teacher_labels_the_words_that_the_layout_reads(teacher_labels):
    ((title, first, second),) = teacher_labels.documents()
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
    monkeypatch.setattr(teach, "label_documents", lambda *given: calls.append(given) or [])
    teach.teach("default", str(tmp_path / "text"), teacher_labels.folder)
    assert not calls and TeacherLabels.at(teacher_labels.folder) == teacher_labels
    (tmp_path / "text" / "a.md").write_text("Other words.")
    teach.teach("default", str(tmp_path / "text"), teacher_labels.folder)
    assert len(calls) == 1 and not set(TeacherLabels.at(teacher_labels.folder).shards) & set(
        teacher_labels.shards
    )


def test_a_second_teacher_labels_the_share_that_the_first_left(tmp_path, monkeypatch):
    monkeypatch.setattr(teach, "_EXCERPT_CHARACTERS", 1)
    monkeypatch.setattr(teach, "_SHARD_CHARACTERS", 1)
    (tmp_path / "talk.txt").write_text("\n\n".join(f"We left at {hour}." for hour in range(8)))
    second = replace(load_model("default"), fitted_documents=frozenset({"its own"}))
    write_folder(tmp_path / "second", second.to_files())

    def labelled(teacher, *portion):
        teach.teach(teacher, str(tmp_path / "talk.txt"), tmp_path / "out", teach.Portion(*portion))
        return TeacherLabels.at(tmp_path / "out")

    by_second = labelled(str(tmp_path / "second"), 0.25)
    by_both = labelled("default", 0.75, True)
    assert by_both.shards[:2] == by_second.shards
    assert len({document[0].text for document in by_both.documents()}) == 6
    assert "talk" in by_both.ancestry.texts and "its own" in by_both.ancestry.documents
    replaced = labelled("default", 0.75)
    assert not set(replaced.shards) & set(by_second.shards)
    assert "its own" not in replaced.ancestry.documents
    with pytest.raises(EduError, match=r"share must lie above 0 .* got 50"):
        labelled("default", 50)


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
    assert labels.ancestry.documents.keys() == load_encoder("compact").learnt_documents


def test_an_excerpt_never_ends_inside_fenced_code(monkeypatch):
    monkeypatch.setattr(teach, "_EXCERPT_CHARACTERS", 1)
    parts = ["Run this.", "```\na = 1\n\nb = 2\n```", "It adds."]
    assert list(teach._excerpts("\n\n".join(parts))) == parts


def test_labels_of_version_1_are_read_and_their_sources_are_unrecorded(teacher_labels):
    index = {"version": 1, "shards": teacher_labels.shards, "learnt_documents": ["abc"]}
    srsly.write_json(teacher_labels.folder / "index.json", index)
    labels = TeacherLabels.at(teacher_labels.folder)
    assert list(labels.documents()) == list(teacher_labels.documents())
    assert labels.ancestry.documents == {"abc": ""} and labels.ancestry.texts == {UNRECORDED}


def test_labels_that_cannot_be_used_say_what_to_run(teacher_labels, tmp_path):
    (teacher_labels.folder / teacher_labels.shards[0]).write_text("[[[")
    with pytest.raises(EduError, match=f"{teacher_labels.shards[0]} is damaged.*run teach"):
        list(teacher_labels.documents())
    with pytest.raises(EduError, match=r"holds no finished labels.*run teach"):
        TeacherLabels.at(tmp_path)
    with pytest.raises(EduError, match="fast cannot teach"):
        teach.teach("fast", str(tmp_path / "text"), teacher_labels.folder)


def test_a_control_takes_the_same_steps_with_no_word_of_the_teachers(teacher_labels):
    gold = [encoder.gold_sentences(d) for d in read(SAMPLE / "dep", trees=SAMPLE / "const")]
    recipe = Recipe("", 1, 2, 0, 0, batch_pieces=2000, taught_epochs=6, last_gold_epochs=1)
    tokenizer = EncoderWeights(load_encoder("compact"), None).tokenizer
    curriculum, teacher_labelled = (
        Curriculum(recipe, tokenizer, str.split),
        list(teacher_labels.documents()),
    )

    def have_teacher_labels(is_control):
        batches = curriculum.batches(gold, teacher_labelled, is_control=is_control)
        return [
            any(0 < p < 1 for w in b for s in w.sentences for p in s.edu_starts) for b in batches
        ]

    student, control = have_teacher_labels(False), have_teacher_labels(True)
    assert sum(student) == 6 and not student[-1]
    assert len(control) == pytest.approx(len(student), abs=1) and not any(control)


def test_narrowing_keeps_the_units_that_matter():
    network = WindowNetwork.from_weights(EncoderWeights(load_encoder("shallow"), None))
    for layer in network.pretrained_model.encoder.layer:
        layer.intermediate.dense.weight.data[::2] = 0  # so these units are constant
    (document,) = read(SAMPLE / "dep" / "*bread*", trees=SAMPLE / "const")
    window, half = network.tokenizer(TEXT.split()), network.encoder_config["intermediate_size"] // 2
    before = network.read(window).boundaries
    narrow(network, half, encoder.gold_sentences(document))
    assert network.pretrained_model.encoder.layer[0].output.dense.weight.shape[1] == half
    torch.testing.assert_close(network.read(window).boundaries, before, atol=1e-3, rtol=0)


@pytest.mark.slow
def test_the_student_workflow_takes_any_folder_of_text(project):
    recipe = tiny_recipe(project)
    recipe.write_text(recipe.read_text().replace("epochs = 12", "epochs = 1"))
    gum.convert(SAMPLE, project)
    encoder.train(recipe, project / "train.spacy", project / "dev.spacy", project / "first one")
    (project / "configs" / "student_tiny.cfg").write_text(
        f"{recipe.read_text()}taught_epochs = 3\nfeed_forward_size = 16\nhas_chart = false\n"
        "bfloat16 = true\nlookahead_words = 2\n"
    )
    (project / "my text").mkdir()
    (project / "my text" / "a.txt").write_text(sample_text())
    variables = {"text": "my text", "teacher": "default", "start": "first one", "encoder": "tiny"}
    output = run_project(project, "student", gum="assets/sample", **variables)
    assert "boundary head" in output and "bracket" not in output
    student = load_encoder(str(project / "training" / "student_tiny"))
    assert not student.has_chart and student.settings["config"]["intermediate_size"] == 16
    start, teacher = load_encoder(str(project / "first one")), load_model("default").ancestry
    assert student.learnt_documents == start.learnt_documents and student.rules.lookahead_words == 2
    assert student.ancestry.documents.keys() == {*teacher.documents, *start.ancestry.documents}
    assert all(start.ancestry.documents.values()) and student.ancestry.texts == {
        *teacher.texts,
        "a",
    }
    assert student.ancestry.pretrained == teacher.pretrained | start.ancestry.pretrained
    assert not any("f_label" in name for name in load_network(student, None).state_dict())


@pytest.mark.parametrize("commercial_only", [False, True])
def test_a_teacher_that_learnt_what_it_may_not_is_refused(teacher_labels, project, commercial_only):
    gum.convert(SAMPLE, project)
    learnt = [fingerprint(d.text.split()) for d in read(project / "dev.spacy")]
    replace(teacher_labels, ancestry=Ancestry.of_fingerprints([*learnt, "other"])).finish()
    paths = tiny_recipe(project), project / "train.spacy", project / "dev.spacy", project / "out"
    count = len(learnt) + commercial_only
    with pytest.raises(EduError, match=f"teacher of .* learnt from {count} documents that are"):
        encoder.train(
            *paths, encoder.Distillation(teacher_labels.folder, commercial_only=commercial_only)
        )


def test_a_start_that_learnt_a_reserved_document_is_refused(project):
    gum.convert(SAMPLE, project)
    files = dict(load_encoder("compact").to_files().files)
    learnt = [fingerprint(d.text.split()) for d in read(project / "train.spacy")]
    settings = srsly.json_loads(files["encoder.json"]) | {"learnt_documents": learnt}
    write_folder(project / "start", ModelFiles(files | {"encoder.json": as_json(settings)}))
    paths = tiny_recipe(project), project / "train.spacy", project / "dev.spacy", project / "out"
    with pytest.raises(EduError, match="start learnt from 2 documents that are reserved"):
        encoder.train(*paths, encoder.Distillation(start=str(project / "start")))


@pytest.mark.slow
def test_the_licence_switch_leaves_non_commercial_genres_out_of_train(project):
    copy = shutil.copytree(SAMPLE, project / "assets" / "gum")
    for path in [path for path in copy.rglob("*") if path.is_file()]:
        content = path.read_text("utf-8").replace("_howto_", "_whow_")
        path.unlink()
        path.with_name(path.name.replace("_howto_", "_whow_")).write_text(content, "utf-8")
    gum.convert(copy, project / "all")
    run_project(project, "convert", licences="commercial")
    every_genre, commercial = (
        {genre(document.name) for document in read(project / folder / "train.spacy")}
        for folder in ("all", "corpus")
    )
    assert every_genre - commercial == {"whow"}


@pytest.mark.parametrize("name", ["compact", "shallow"])
def test_a_shipped_student_has_its_recipes_shape_and_rules(name):
    recipe = Recipe(**Config().from_disk(ROOT / f"configs/student_{name}.cfg")["encoder"])
    shipped = load_encoder(name)
    config = srsly.json_loads(shipped.stored.files["encoder.json"])["config"]
    assert (config["num_hidden_layers"], shipped.has_chart) == (recipe.layers, recipe.has_chart)
    assert shipped.rules.sentence_log_odds == recipe.sentence_log_odds
    assert shipped.rules.lookahead_words == recipe.lookahead_words
