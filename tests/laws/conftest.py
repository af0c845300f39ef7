import pytest

from tests.laws.generated import Desk


@pytest.fixture
def desk(tmp_path, owner):
    return Desk(tmp_path)
