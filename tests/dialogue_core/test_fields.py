from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogue_core.description import Description, Field, Slot, Task
from dialogue_core.domain import Domain
from dialogue_core.domain_folder import load_domain
from dialogue_core.errors import InputError
from dialogue_core.tasks.fields import broken_limit, read_field
from dialogue_core.tasks.table import field_table

MONDAY = date(2027, 3, 1)
SEATING = Field(values=["Inside", "terrace"], synonyms={"terrace": ["outside"]})
FIELDS = [Field(kind) for kind in ("text", "number", "date", "time", "phone", "email")]


@pytest.mark.parametrize(
    ("field", "written", "value"),
    [
        (Field(), "  Ana  de Souza ", "Ana de Souza"),
        (Field(), "?!", None),
        (Field("number"), "4.0", "4"),
        (Field("number"), "2.5", None),
        (Field("number", min=0.5), "2.5", "2.5"),
        (Field("number", unit="kg", max=9.0), "500 g", "0.5"),
        (Field("date"), "Friday", "2027-03-05"),
        (Field("date"), "2027-02-30", None),
        (Field("time"), "7:05", "07:05"),
        (Field("time"), "24:15", None),
        (Field("phone"), "+44 (1632) 960-001", "+44 (1632) 960-001"),
        (Field("phone"), "12345", None),
        (Field("email"), "Ana.B+x@example.org", "Ana.B+x@example.org"),
        (Field("email"), "ana@example", None),
        (SEATING, "INSIDE", "Inside"),
        (SEATING, "outside", "terrace"),
        (SEATING, "roof", None),
        (Field(values=["monday", "friday"]), "2027-03-05", "friday"),
    ],
)
def test_a_value_gets_one_spelling(field, written, value):
    assert read_field(field, written, MONDAY) == value


@given(st.sampled_from(FIELDS), st.text() | st.from_regex(r"[\d:.+-]{1,20}", fullmatch=True))
def test_a_value_reads_back_as_itself(field, written):
    value = read_field(field, written, MONDAY)
    assert value is None or read_field(field, value, MONDAY) == value


@pytest.mark.parametrize(
    ("field", "value", "limit"),
    [
        (Field("number", min=1, max=12), "12", None),
        (Field("number", min=1, max=12), "13", ("at-most", "12")),
        (Field("number"), "-1", ("at-least", "0")),
        (Field("date"), "2027-02-28", ("at-least", "2027-03-01")),
        (Field("date", max="today"), "1990-01-01", None),
        (Field("date", max=7), "2027-03-09", ("at-most", "2027-03-08")),
        (Field("time", min=time(12), max="22:00"), "11:59", ("at-least", "12:00")),
        (Field("time", min="18:00", max="02:00"), "01:00", None),
        (Field("time", min="18:00", max="02:00"), "12:00", ("at-least", "18:00")),
    ],
)
def test_limits(field, value, limit):
    assert broken_limit(field, value, MONDAY) == limit


def test_a_fields_samples_keep_its_limits():
    fields = {"day": Field("date", min=2, max=9), "size": Field("number", min=5, max=5000)}
    table = field_table(fields, MONDAY)
    for name, field in fields.items():
        assert 5 < len(table.values(name)) < 60
        assert not any(broken_limit(field, value, MONDAY) for value in table.values(name))


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (Task(url="file:///etc/passwd"), "url must start with https://"),
        (Task(fields={"name": Field()}), "guest_name"),
        (Task(fields={"n": Field("number", min=5, max=2)}), "min is above max"),
        (Task(fields={"n": Field("number", max=2, default=3)}), "the default 3"),
        (Task(fields={"t": Field("time", min="noon")}), 'a time like "19:30"'),
        (Task(fields={"d": Field("date", min=10, max=2)}), "min is above max"),
        (Task(fields={"t": Field(max=3)}), "max needs a number"),
        (Task(fields={"t": Field("date", values=["a"])}), "takes no type"),
        (Task(fields={"t": Field(values=["a"], synonyms={"b": ["c"]})}), "unknown value 'b'"),
    ],
)
def test_a_task_that_cannot_work_is_refused(task, cause):
    with pytest.raises(InputError, match=f"tasks.book.*{cause}"):
        Domain(Description(2, "x", {"name": Slot("name")}, tasks={"book": task}), [{"name": "a"}])


def test_a_mistake_in_the_file_is_named_by_its_place(tmp_path):
    (tmp_path / "catalogue.jsonl").write_text('{"name": "a"}')
    (tmp_path / "domain.toml").write_text(
        'format = 2\nname = "x"\nslots.name.role = "name"\ntasks.book.fields.when.type = "datetime"'
    )
    with pytest.raises(InputError, match=r"tasks.book.fields.when: .* use one of text, number"):
        load_domain(tmp_path)
