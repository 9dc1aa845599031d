import ipaddress

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import data
from fineduck.udfs.edits import finishing
from fineduck.udfs.edits.finishing import finish
from fineduck.udfs.masking import addresses, emails, ips


def finished(text):
    return finish(pa.array([text]))[0].as_py()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ติดต่อuser@example.co.thครับ", "ติดต่อemail@example.comครับ"),
        ("请写信给li.wei+news@mail.example.cn。", "请写信给email@example.com。"),
        ("Écrivez à rené.d@société.fr.", "Écrivez à email@example.com."),
        ("пишите: иван@почта.рф, спасибо", "пишите: email@example.com, спасибо"),
        ("seen from 93.184.216.34.", "seen from 192.0.2.1."),
        ("ที่อยู่93.184.216.34ครับ", "ที่อยู่192.0.2.1ครับ"),
        ("DNS: 8.8.8.8", "DNS: 192.0.2.1"),
        ("at 2606:2800:220:1::1946 today", "at 2001:db8::1 today"),
        ("cafÃ© â€” naÃ¯ve", "café — naïve"),
        ("a\x00b\ufeff", "ab"),
        ("one\n| |\n  |\ntwo | three", "one\n\ntwo | three"),
    ],
)
def test_what_finishing_changes(text, expected):
    assert finished(text) == expected
    assert finished(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Rp 1.250.100.200",
        "Sehemu 3.2.1.4",
        "version 10.0.19041.1 and 1.2.3.4.5",
        "logo@2x.png",
        "@handle and a@b",
        "192.168.1.1, 127.0.0.1 and fe80::1",
        "2020:10:15 at 12:30:45",
        "“ﬁne” ＡＢＣ e\u0301 &amp; it’s",
        "می\u200cخواهم क्\u200dष ខ្ញុំ\u200bស្រឡាញ់",
        "a-" * 100_000 + "@",
        "a@" * 100_000,
        "1." * 100_000,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_what_finishing_leaves_alone(text):
    assert finished(text) == text


def test_replacements_are_reserved_for_documentation():
    assert ipaddress.ip_address(ips.IPV4) in ipaddress.ip_network("192.0.2.0/24")
    assert ipaddress.ip_address(ips.IPV6) in ipaddress.ip_network("2001:db8::/32")
    assert emails.EMAIL.endswith("@example.com")


def without_shortcuts(text):
    return addresses.mask_addresses(finishing.repair(text))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"aé@. \n\xa0\x85\x1bÃÂ©â€™Ðя", "com", "93.184.216.34", "2606:1::1"]))
)
def test_looking_first_misses_no_repair(pieces):
    assert finished("".join(pieces)) == without_shortcuts("".join(pieces))


def test_looking_first_misses_no_repair_in_real_documents(shared):
    texts = [text for text in data.web_documents(data.FIFTEEN, 80)["text"] if "|" not in text]
    expected = [without_shortcuts(text) for text in texts]
    assert finish(pa.array(texts)).to_pylist() == expected != texts


def test_a_line_is_repaired_among_sound_ones_and_null_stays_null():
    texts = ["déjà vu\ncafÃ©\r\nœ\nÃ la une", None, "", "sain"]
    assert finish(pa.array(texts)).to_pylist() == [
        text and without_shortcuts(text) for text in texts
    ]
