"""`autograder similar` finds what is rare and shared, and nothing else."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.cli import main
from autograder.course import Course
from autograder.grading.masters import load_assignment
from autograder.lms import samples
from autograder.similar import traits
from autograder.similar.pairs import find_pairs
from autograder.similar.passages import Author, Passage, handed_in, handed_out
from autograder.synthetic import SLIPS
from benchmarks.copying import SOLVERS, notebook, read, renamed
from benchmarks.timing import notebooks
from tests.courses import ROOT, command, hand_in, rows

ANSWERS = {path.stem: read(path) for path in sorted((SOLVERS / "shapes").glob("[0-9][0-9].toml"))}
WRITTEN = next(key for key in ANSWERS["01"] if key.startswith("written"))
CODE = [text for answers in ANSWERS.values() for key, text in answers.items() if key != WRITTEN]
SCRIPT = "<script>alert(1)</script>"
ODD = "def conv_size(n, kernel, stride, padding, dilation=1):\n    {}"


def disguised(answers):
    return {key: renamed(text) for key, text in answers.items() if key != WRITTEN}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The independent solvers, with copies of several kinds planted among them."""
    folder = tmp_path_factory.mktemp("similar")
    command(folder, "autograder", "init", "course")
    course, last_year = folder / "course", folder / "last year"
    work = {student: answers for student, answers in ANSWERS.items() if student != "10"}
    work["=copier"] = disguised(ANSWERS["02"]) | {WRITTEN: SCRIPT}
    work["wordy"] = {WRITTEN: f"{SCRIPT}\n\n{ANSWERS['05'][WRITTEN].upper()}"}
    work["heir"] = disguised(ANSWERS["10"])
    work["partner"] = ANSWERS["08"]
    work["odd1"] = {"code_size": ODD.format("return n * n + 170 * kernel")}
    work["odd2"] = {"code_size": ODD.format("return sum([n] * n + [kernel] * 170)")}
    for student, answers in work.items():
        hand_in(course, student, notebook("shapes", answers), "shapes")
    hand_in(course, "leak", notebooks("shapes")[0], "shapes")
    hand_in(course, "blank1", notebooks("shapes")[1], "shapes")
    hand_in(course, "blank2", notebooks("shapes")[1], "shapes")
    hand_in(course, "broken", b"{", "shapes")
    hand_in(last_year, "10", notebook("shapes", ANSWERS["10"]), "shapes")
    hand_in(last_year, "10", notebooks("linear")[0], "linear")
    (course / "class/groups.csv").write_text("group,student\nA,08\nA,partner\n")
    command(course, "autograder", "grade", "shapes", "--csv", "marks.csv")
    before = (course / "class/gradebook.db").read_bytes()
    said = command(course, "autograder", "similar", "shapes", "--also", "../last year", "--csv", "pairs.csv")
    assert (course / "class/gradebook.db").read_bytes() == before
    with (course / "pairs.csv").open(encoding="utf-8", newline="") as file:
        pairs = {(row["student"], row["other"]): row["reason"] for row in csv.DictReader(file)}
    return course, said, pairs


@pytest.mark.xdist_group("similar")
class TestAClass:
    def test_the_planted_pairs_are_found_and_no_others(self, report):
        _, said, pairs = report
        earlier = "../last year/class/submitted/10/shapes/shapes.ipynb"
        assert set(pairs) == {
            *(("leak", "master"), ("02", "'=copier"), ("05", "wordy"), ("odd1", "odd2"), ("heir", earlier))
        }
        assert next(iter(pairs)) == ("leak", "master")
        assert "rare code" in pairs["02", "'=copier"]
        assert "rare wording" in pairs["05", "wordy"]
        assert "odd wrong result" in pairs["odd1", "odd2"]
        assert "readable notebook: broken." in said

    def test_the_page_shows_both_sides_as_text(self, report):
        page = (report[0] / "class/reports/shapes-similar.html").read_text(encoding="utf-8")
        assert "<script" not in page
        assert "&lt;script&gt;" in page
        assert "value0" in page.partition("<mark>")[2]

    def test_grade_tells_the_instructor_of_the_markers_and_changes_no_mark(self, report):
        marks = rows(report[0] / "marks.csv")
        assert [student for student, row in marks.items() if "markers" in row["notes"]] == ["leak"]
        assert marks["leak"]["auto_score"] == marks["leak"]["auto_max"]
        assert "markers" not in (report[0] / "class/feedback/leak/shapes/feedback.html").read_text("utf-8")

    @pytest.mark.parametrize(("also", "cause"), [("nowhere", "not a folder"), (".", "holds no notebook")])
    def test_a_useless_folder_is_refused(self, report, also, cause, monkeypatch, capsys):
        monkeypatch.chdir(report[0])
        assert main(["similar", "shapes", "--also", also]) == 2
        assert cause in capsys.readouterr().err


def test_the_page_calls_a_student_by_the_name_on_the_grade_sheet(tmp_path):
    command(tmp_path, "autograder", "init", course := tmp_path / "course")
    name = "Synthetic Müller"  # Canvas's file names keep only its plain letters
    work = [(name, notebooks("shapes")[0])]
    (course / "download.zip").write_bytes(samples.canvas_download("shapes", work, set()))
    (course / "sheet.csv").write_text(samples.canvas_sheet("shapes", [name], 100), encoding="utf-8")
    command(course, "autograder", "grade", "shapes", "download.zip")
    command(course, "autograder", "export", "shapes", "--sheet", "sheet.csv", "--output", "filled.csv")
    command(course, "autograder", "similar", "shapes")
    assert name in (course / "class/reports/shapes-similar.html").read_text(encoding="utf-8")


def test_the_same_one_slip_in_otherwise_common_code_is_no_pair():
    assignment = load_assignment(Course(ROOT), "shapes")
    common = {key: text for key, text in ANSWERS["01"].items() if key != WRITTEN}
    slipped = common | {"dense_parameters": SLIPS["dense_parameters"]}
    work = [{"shapes.ipynb": notebook("shapes", answers)} for answers in [slipped] * 2 + [common] * 28]
    authors = [Author(str(number), handed_in(files, {}, assignment)) for number, files in enumerate(work)]
    assert find_pairs([*authors, Author("master", [], "master")], handed_out(assignment, {})) == []


def test_a_reworded_answer_counts_only_beside_the_same_code():
    assignment = load_assignment(Course(ROOT), "shapes")
    copy = read(SOLVERS / "shapes/35-disguised.toml")
    code = {key: text for key, text in copy.items() if key != WRITTEN}

    def reported(answers):
        work = {who: notebook("shapes", each) for who, each in (ANSWERS | {"copier": answers}).items()}
        authors = [
            Author(who, handed_in({"shapes.ipynb": each}, {}, assignment)) for who, each in work.items()
        ]
        pairs = find_pairs([*authors, Author("master", [], "master")], handed_out(assignment, {}))
        return [(pair.student.id, pair.other.id) for pair in pairs]

    assert reported(copy) == [("35", "copier")]
    assert reported(code) == reported({WRITTEN: copy[WRITTEN]}) == []


def writing(*texts):
    *students, model = ([Passage("prose", "question 9", text)] for text in texts)
    authors = [*(Author(str(n), each) for n, each in enumerate(students)), Author("master", model, "master")]
    return {(pair.student.id, pair.other.id) for pair in find_pairs(authors, [])}


def test_what_many_share_is_discounted_unless_the_master_says_it():
    popular, model = (ANSWERS[student][WRITTEN] for student in ("04", "10"))
    assert writing(*[popular] * 20, model) == set()
    assert writing(*[model] * 20, model) == {(str(student), "master") for student in range(20)}


def test_a_ring_in_a_large_class_is_found():
    others = [f"Synthetic answer number {number}." for number in range(200)]
    assert len(writing(*[ANSWERS["04"][WRITTEN]] * 5, *others)) == 10


@given(st.sampled_from(CODE))
def test_renaming_and_reformatting_change_no_trait(source):
    before, after = (set(traits.of_code(text)) for text in (source, renamed(source)))
    assert before == after != set()


@given(st.permutations(["a = np.sum(x * x)", "b = y.T @ y", "c = max(n - 1, 0)"]))
def test_order_temporaries_and_method_calls_change_no_trait(lines):
    spread_out = "\n".join([*lines, "result = a / b + c"])
    assert set(traits.of_code(spread_out)) == set(
        traits.of_code("(u * u).sum() / v.T.dot(v) + max(k - 1, 0)")
    )


def test_attributes_aliases_and_annotations_can_be_renamed_too():
    code = "import torch.nn.functional as {0}\nclass A: {1}: int\n{2}\nz = {0}.linear(net.{1}(b), a)"
    one = code.format("F", "first", "a, b = self.layers[0], x.T")
    other = code.format("fn", "go", "b = y.t()\na: Tensor = self.dense[0]")
    assert set(traits.of_code(one)) == set(traits.of_code(other)) != set()


@given(st.text() | st.sampled_from(["(" * 5000, "x" + "+x" * 9000, "x = 1\n" + "x = f(x, x, x, x)\n" * 900]))
def test_any_text_has_traits_on_its_own_lines(text):
    for found in (traits.of_code(text), traits.of_prose(text, 2)):
        assert all(1 <= line <= len(text.splitlines()) for lines in found.values() for line in lines)
