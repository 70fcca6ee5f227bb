"""A missing tool is a skip with a reason, or a failure under --require-tools."""

import pytest

from tests import needs


@pytest.mark.parametrize("need", [needs.need_program, needs.need_package])
@pytest.mark.parametrize(("strict", "outcome"), [(False, pytest.skip), (True, pytest.fail)])
def test_a_missing_tool_is_named(monkeypatch, need, strict, outcome):
    monkeypatch.setattr(needs, "strict", strict)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="no_such") as raised:
        need("no_such_tool")
    assert raised.type is outcome.Exception
