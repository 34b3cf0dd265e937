from random import Random

import pytest
import torch

from askback.training.parser import writings
from askback.training.parser.curriculum import Corpora, Curriculum, read_corpora
from askback.training.parser.encoder import pretrained
from askback.training.parser.examples import make_example
from askback.training.parser.fitting import Student
from askback.training.parser.job import export
from askback.training.parser.labelled import Wish, lines_of, read_line
from dialogue_core.acts import Act
from dialogue_text.parsing import TextParser
from dialogue_text.parsing.labels import ROLES, SENTENCE_ACTS
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.model import NETWORK_FILE, VOCABULARY_FILE, WEIGHTS, load_model
from tests.dialogue_text.catalogues import HOTELS


def curriculum(corpora=None):
    return Curriculum(corpora or Corpora([], {}, [], {}), load_model().vocabulary, ["tie"])


def test_a_line_is_read_into_its_words_and_labels():
    read = read_line("@said fee: fine, [up to 9|max fee], is it [red|check is hue=Red]? => ack")
    assert (read.text, read.prompt, read.slots) == ("fine, up to 9, is it red?", "said", ["fee"])
    assert read.acts == ["ack"]
    assert list(read.wishes) == [
        Wish("up to 9", "max", "fee"),
        Wish("red", "is", "hue", "Red", is_question=True),
    ]


@pytest.mark.parametrize("held_out", [False, True])
def test_every_written_label_is_one_that_the_network_has(held_out):
    lines = [(line, t.columns) for t in writings.tables(held_out) for line in lines_of(t.sentences)]
    lines += [(line, None) for each in writings.frames(held_out).values() for line in each]
    for line, columns in lines:
        read = read_line(line)
        assert set(read.text).isdisjoint("[]|"), line
        assert set(read.acts) <= set(SENTENCE_ACTS), line
        assert {wish.role for wish in read.wishes} <= {*ROLES, "between"}, line
        assert not columns or {wish.slot for wish in read.wishes} <= {*columns, ""}, line


def test_equal_seeds_give_equal_examples_and_few_sentences_are_lost():
    teaching = curriculum()
    first, second = (teaching.validation(Random(1)) for _ in range(2))
    assert [e.links.tolist() for e in first] == [e.links.tolist() for e in second]
    assert teaching.unaligned.total() < 0.05 * (len(first) + len(second))


def test_the_corpora_align_with_what_the_catalogue_proposes(data):
    teaching = curriculum(read_corpora(data))
    examples = teaching.round("lacking", range(0, 12, 12), Random(0))
    assert len(examples) > 2500
    assert teaching.unaligned.total() < 0.05 * len(examples)


def test_a_network_learns_to_tell_a_refusal_and_the_parser_loads_it(tmp_path):
    torch.manual_seed(0)
    lexicon, random = Lexicon(HOTELS, load_model().vocabulary), Random(0)
    frames = ("[zib {0}|is area={0}]", "[zob {0}|not area={0}]")
    lines = [frame.format(area) for frame in frames for area in ("north", "south", "east")]
    examples = [make_example(lexicon, read_line(line), random) for line in lines]
    student = Student(pretrained()[0])
    for step in range(30):
        student.study(examples, step / 30, (step + 1) / 30, random)
    accuracies, temperatures = student.examine(examples)
    assert accuracies["roles"] == 1
    (tmp_path / NETWORK_FILE).write_bytes(export(student, temperatures))
    (tmp_path / VOCABULARY_FILE).symlink_to(WEIGHTS / VOCABULARY_FILE)
    parser = TextParser(HOTELS, tmp_path)
    assert parser.parse([("zob centre", 1.0)])[0].acts == (Act("deny", "area", "centre"),)
    assert parser.parse([("zib centre", 1.0)])[0].acts == (Act("inform", "area", "centre"),)
