import pytest

from mcpds.compare import renames
from mcpds.compare.renames import Traits, match_renames
from support.comparing import changes, rules
from support.specs import spec, tool


def traits(description, shape=""):
    return Traits(description, frozenset(shape.split()))


SEARCH = traits("Find books whose title or author matches a phrase.", "phrase limit page")


@pytest.mark.parametrize(
    ("old", "was", "new", "now"),
    [
        ("search_books", SEARCH, "catalogue", SEARCH),
        ("search_books", SEARCH, "find_books", traits("Find books by title or author.", "phrase limit page")),
        ("search_books", SEARCH, "query", traits(SEARCH.description, "text")),
        ("max_climb", traits("", "integer"), "maxClimb", traits("", "number")),
        ("user", traits("", "string"), "user_name", traits("", "string")),
        ("lend", traits("Lend a book.", "a b c d e f g h"), "loan", traits("Hands out.", "a b c d e f g h")),
    ],
)
def test_what_is_clearly_the_same_is_matched(old, was, new, now):
    assert match_renames({old: was}, {new: now, "other": traits("Pay a fine.", "amount")}) == {old: new}


@pytest.mark.parametrize(
    ("old", "was", "new", "now"),
    [
        ("colour", traits("", "string"), "size", traits("", "string")),
        ("ping", traits(""), "reset", traits("")),
        ("colour", traits("Optional.", "string"), "size", traits("Optional.", "integer")),
        (
            "repo_name",
            traits("Name of the repository", "string"),
            "tag_name",
            traits("Name of the tag", "string"),
        ),
        (
            "start_date",
            traits("Start date of the loan", "string"),
            "end_date",
            traits("End date of the loan", "string"),
        ),
        (
            "create_note",
            traits("Create a note on a book in the catalogue.", "isbn note"),
            "delete_note",
            traits("Delete a note on a book in the catalogue.", "isbn note"),
        ),
    ],
)
def test_what_is_merely_similar_is_not(old, was, new, now):
    assert match_renames({old: was}, {new: now}) == {}


@pytest.mark.parametrize("rival", ["lookup_books", "query_catalogue"])
def test_equally_likely_candidates_are_not_guessed_between(rival):
    one, two = {"search_books": SEARCH}, {"find_books": SEARCH, rival: SEARCH}
    assert match_renames(one, two) == {}
    assert match_renames(two, one) == {}


def test_names_settle_between_twins():
    old = {"search_books": SEARCH, "search_films": SEARCH}
    assert match_renames(old, {f"library_{name}": SEARCH for name in old}) == {n: f"library_{n}" for n in old}


def test_a_merge_is_no_rename():
    old = {
        f"{verb}_hold": traits(f"{verb} a hold on a book for a member.", "isbn member")
        for verb in ("put", "lift")
    }
    new = {"hold_write": traits("Put a hold on a book for a member.", "isbn member method")}
    assert match_renames(old, new) == {}


def test_a_tool_that_became_one_choice_among_several_is_merged():
    hold = {name: {"type": "string"} for name in ("isbn", "member", "branch", "until", "note")}
    old = tool("update_hold", hold, description="Update a hold on a book.")

    def successor(*methods):
        choice = {"method": {"enum": methods}}
        return spec(tool("hold_write", hold | choice, description="Create or update a hold on a book."))

    assert rules(spec(old), successor("create", "update")) == ["tool-added", "tool-removed"]
    assert "tool-renamed" in rules(spec(old), successor("post", "phone"))


@pytest.mark.parametrize(("name", "is_renamed"), [("query-notes", True), ("query-loans", False)])
def test_a_redesigned_tool_is_known_by_its_job_and_its_long_description(name, is_renamed):
    kept = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuv")
    old = {"get-book-notes": traits(f"Fetches notes. {kept}", "isbn topic page")}
    new = {name: traits(f"Retrieves and ranks remarks. {kept}", "book query")}
    assert bool(match_renames(old, new)) == is_renamed


@pytest.mark.parametrize("describe", ["Does job {n} well.", "Does the same job well."])
@pytest.mark.parametrize("addition", ["", " Really."])
def test_many_renames_score_few_pairs(monkeypatch, describe, addition):
    scored, likeness = [], renames._likeness
    monkeypatch.setattr(renames, "_likeness", lambda *pair: scored.append(pair) or likeness(*pair))
    old = {f"job_{n}": traits(describe.format(n=n), "a b") for n in range(2000)}
    new = {f"new_{name}": traits(each.description + addition, "a b") for name, each in old.items()}
    assert match_renames(old, new) == {name: f"new_{name}" for name in old}
    assert len(scored) <= 5 * len(old)


def test_a_rename_is_one_change_and_is_compared_inside():
    old = tool("search_books", {"limit": {"type": "integer"}}, description=SEARCH.description)
    new = tool("find_books", {"limit": {"type": "integer"}}, ["limit"], description=SEARCH.description)
    renamed, inside = changes(spec(old), spec(new))
    assert renamed.message == "renamed to find_books"
    assert renamed.subject == inside.subject == ("tool", "search_books", "find_books")
    assert inside.witness.value == {}
