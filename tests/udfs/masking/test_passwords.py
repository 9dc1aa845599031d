import pytest

from fineduck.udfs.masking.passwords import REDACTED
from tests.udfs.masking.support import masked

PASSWORDS = [
    "password",
    "p@ss",
    "p@ss/w0rd",
    "a:b:c",
    "p#1?x/y",
    "s3cr%40t!",
    "пароль",
    "$3(r)e'*+,;=&~",
    "12345",
    "[x]{1}",
]
HOSTS = ["files.example.org", "localhost", "localhost:5432", "10.0.0.5:21", "[::1]:6379", "db"]


@pytest.mark.parametrize("password", PASSWORDS)
@pytest.mark.parametrize("scheme", ["https", "mongodb+srv", "jdbc:postgresql"])
def test_a_login_goes_from_the_url_and_the_text(scheme, password):
    for host in HOSTS:
        old, new = f"{scheme}://jo:{password}@{host}/a?b=1", f"{scheme}://{host}/a?b=1"
        assert masked(f"Use ({old}), not @jo.", url=old) == (
            f"Use ({new}), not @jo.",
            new,
            {"passwords": 2},
        )


@pytest.mark.parametrize(
    "marked",
    [
        "redis://«:hunter2@|»cache:6379/0",
        "smtp://«jo@corp.com:hunter2@|»mail.corp.com",
        "https://«jo:12/ab@|»a.example/",
        "https://«tok_1a2b3c4d5e6f7g8h9i0j1k2l@|»code.example/jo/repo.git",
        "https://a.example/go?to=ftp://«jo:hunter2@|»b.example/",
        "https://a.example/go?to=ftp%3A%2F%2F«jo%3Ahunter2%40|»b.example%2F",
        "https://a.example/go?to=%2Fin%3Fpassword%3D«hunter2|REDACTED»%26b%3D1",
        "https://a.example/in?user=jo&password=«hunter2|REDACTED»&next=1",
        "https://a.example/in?user=jo&pass=«secret|REDACTED»",
        "https://a.example/in?user[password]=«p@ss;w.com|REDACTED»#top",
        "https://a.example/in?a=1&amp;PWD=«x%26y|REDACTED»&amp;b=2",
        "https://a.example/cb#access_token=«ya29.a0Af-x_1|REDACTED»&expires_in=3600",
        "https://a.example/v1?apiKey=«0a1b2c3d|REDACTED»&pageToken=CAoQAA12",
        "https://a.example/reset?token=«9f8e7d6c5b4a|REDACTED»",
        "https://a.example/f?X-Amz-Signature=«9f8e7d6c5b4a|REDACTED»",
        "jdbc:sqlserver://db:1433;user=jo;password=«hunter2|REDACTED»;encrypt=true",
    ],
)
def test_only_the_secret_goes(marked):
    start, old, new, end = marked.replace("»", "|").replace("«", "|").split("|")
    old, new = start + old + end, start + new + end
    assert masked(f"See {old}. Then", url=old) == (f"See {new}. Then", new, {"passwords": 2})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("http://jo:two words@a.example/", "http://a.example/"),
        ("jo:hunter2@a.example/b", "a.example/b"),
        ("//jo:hunter2@a.example/b", "//a.example/b"),
        ("http://jo:hunter2@93.184.216.34/", "http://192.0.2.1/"),
        ("/in?password=two words&a=1", f"/in?password={REDACTED}&a=1"),
    ],
)
def test_the_url_column_need_not_be_well_formed(old, new):
    assert masked(url=old)[1] == new


def test_a_login_in_json_takes_nothing_else_with_it():
    text = '{"db":"pg:\\/\\/jo:hunter2@db\\/a","web":"http://web:80","to":"jo@corp.fr"}'
    assert masked(text)[0] == text.replace("jo:hunter2@", "").replace(
        "jo@corp.fr", "email@example.com"
    )


@pytest.mark.parametrize(
    "url",
    [
        "https://social.example:8443/@jo/1",
        "http://web:8080/@jo",
        "http://[::1]:80/@jo",
        "https://maps.example/a:b/@48.85,2.35",
        "https://ski.example/?pass=annual&token=ETH&secret=garden&password=1&page_token=a1b2c3d4",
        "https://a.example/?compass=N45E12&author=jo123456&forgot_password=true",
    ],
)
def test_urls_without_a_secret_stay(url):
    assert masked(url, url=url) == (url, url, {})
