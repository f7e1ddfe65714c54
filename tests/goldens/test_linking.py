from tests.cases import api_of
from tests.goldens.test_writer import read_back


def test_a_shared_base_follows_all_its_heirs():
    code = (
        "class Top: ...\nclass Left(Top): ...\nclass Right(Top): ...\nclass Both(Left, Right): ..."
    )
    surface = read_back(api_of({"lib/__init__.py": code})).surfaces[""]
    assert surface["lib.Both"].bases == ("lib.Left", "lib.Right", "lib.Top")
