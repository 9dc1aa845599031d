import subprocess
import sys
import time
from urllib.parse import urlsplit

import duckdb
import phonenumbers
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import iban

from benchmarks import masking as bench
from fineduck.udfs import registry
from fineduck.udfs.edits.finishing import finish
from fineduck.udfs.masking import KINDS
from fineduck.udfs.masking.accounts import CARD, IBAN
from fineduck.udfs.masking.phones import PHONE
from tests.udfs.masking.support import cases, masked

PHONES = """
    eng Call «(415) 867-5309» or «+44 20 7946 0958».
    eng Our London office is on «020 7946 0123», Mumbai on «+91 98765 43210».
    eng Call to order «0800 123 4567» today
    eng see https://wa.me/«254712345678»?text=hi and <a href="tel:«+14158675309»">
    fra Médiathèque : «04 67 57 03 84» 15 janvier
    fra «06 12 34 56 78» «01 45 67 89 10»
    fra 75009 Paris «01.48.78.97.03»/«06.11.40.90.19»
    deu Tel. «030/123456-0», Fax «+49 (0) 30 / 12 34 57»
    deu Mobil «0171 9915032» 7 Tage die Woche
    spa Llama al «612 345 678» o al «91 123 45 67»
    rus Звоните: «8 (495) 123-45-67», «123-45-68»
    swh Piga «0712 345 678» au «0754-123456»
    arb للطلب «٠٥٠١٢٣٤٥٦٧»
    fas تلفن: «۰۲۱-۸۸۷۷۶۶۵۵»
    hin मोबाइल «९८७६५ ४३२१०» पर
    tha ติดต่อ«๐๘๑-๒๓๔-๕๖๗๘»ครับ
    cmn 王先生«13812345678»欢迎来电，电　话：«（010）62345678»，QQ：822340023
    jpn 会場（«０３－１２３４－５６７８»）まで
    kor 담당자«010-2345-6789»입니다
    dan Astrid, «88 63 00 75»
    und «+254 712 345678»
"""


@pytest.mark.parametrize(("language", "marked"), cases(PHONES))
def test_phone_numbers_go_and_their_neighbours_stay(language, marked):
    pieces = marked.replace("»", "«").split("«")
    expected = (PHONE.join(pieces[::2]), None, {"phones": marked.count("«")})
    assert masked("".join(pieces), language) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IBAN: DE89 3704 0044 0532 0130 00 BIC", f"IBAN: {IBAN} BIC"),
        ("iban fr14 2004 1010 0505 0001 3m02 606 merci", f"iban {IBAN} merci"),
        ("汇到GB29NWBK60161331926819吧", f"汇到{IBAN}吧"),
        ("MT84 MALT 0110 0001 2345 MTLC AST0 01S.", f"{IBAN}."),
        ("SA٠٣ ٨٠٠٠ ٠٠٠٠ ٦٠٨٠ ١٠١٦ ٧٥١٩", IBAN),
        ("شبا IR062960000000100324200001", f"شبا {IBAN}"),
        ("Card #4012888888881881, cc=5555555555554444", f"Card #{CARD}, cc={CARD}"),
        ("Visa 4012 8888 8888 1881 12/27", f"Visa {CARD} 12/27"),
        ("Amex 3782 822463 10005, 5555555555554444.", f"Amex {CARD}, {CARD}."),
        ("บัตร๕๕๕๕-๕๕๕๕-๕๕๕๕-๔๔๔๔ครับ", f"บัตร{CARD}ครับ"),
    ],
)
def test_accounts_and_cards_go(text, expected):
    counts = {"ibans": expected.count(IBAN), "cards": expected.count(CARD)}
    assert masked(text) == (expected, None, {kind: n for kind, n in counts.items() if n})


FIGURES = """
    2019-04-19 08:36 | 06.07.2015 | 01 02 2014 | 12/03/13 | 1939–1945 | (2015-2026) 3.4 | 20160401
    ٢٠١٣/١٢/٢٩ | 10.00 - 18.00 | 09.30-12.30 | 2014 2015 2016 2017 | 2560 2561 2562 2567
    1 250 000 000 | Rp 1.250.100.200 | $612345678 | 612 345 678 € | 13812345678元 | 1500-2500
    10 000-20 000 | 12,345,678.90 | +1 200 000 000 | 0.0123456789 | 3.14159265358
    ISBN 978-3-16-148410-0 | ISBN 0306406152 | 0-306-40615-2 | 9780306406157 | ISSN 0317-8471
    6-4 3-6 7-6 6-2 | 25-21 23-25 25-19 | 102-98 | 1 2 3 4 5 6 7 8 9 10 11 | 36 38 40 42
    48.856614, 2.352222 | +48.856614, +2.352222 | 10.0.19041.1288 | v4.48.0.1932 | 03-27（79795）
    order no. 0612345678 | Bestellnummer: 0301234567 | 订单号：13812345678 | #0612345678 | 1609459200
    doi:10.1016/0022-2836(81)90087-5 | example.org/item/0612345678 | id=4012888888881881
    4012 8888 8888 1882 | DE88 3704 0044 0532 0130 00 | IMEI 356938035643809 | 044.588.715-01
    550e8400-e29b-41d4-a716-446655440000 | phone sales 2010-2015 | mobile 1 000 000 | Tel. 12.03.2019
"""


@pytest.mark.parametrize(
    "language", ["eng_Latn", "fra_Latn", "deu_Latn", "spa_Latn", "cmn_Hani", "arb_Arab", "hin_Deva"]
)
def test_other_figures_stay(language):
    figures = FIGURES.strip().replace("\n", "|").split("|")
    texts = [f"— {figure.strip()} —" for figure in figures]
    documents = pl.DataFrame({"text": texts}).with_columns(url=None, language=pl.lit(language))
    assert bench.finished(documents)["text"].to_list() == texts


def test_a_long_column_of_phone_numbers_is_read_to_its_end():
    column = "\n".join(f"06123456{row:02}" for row in range(60))
    assert masked(column, "fra_Latn")[2] == {"phones": 60}


def test_the_site_s_country_reads_a_national_number():
    text = "Juan, 612 34 56 78"
    assert masked(text, "tha_Thai")[0] == text
    assert masked(text, "tha_Thai", "https://tienda.example.ES:8080/a")[0] == f"Juan, {PHONE}"


URLS = """
    emails https://a.example/u/«jo@corp.fr|email@example.com»/posts?x=%C3%A9+1
    emails https://a.example/?to=«jo.b%2Bnews%40corp.fr|email%40example.com»&y=%ff
    emails https://a.example/?next=%2Fin%3Fto%3D«jo%2540corp.fr|email%2540example.com»
    passwords ftp://«jo:s3cr%40t@|»files.example.org:21/a
    ip_addresses http://«93.184.216.34|192.0.2.1»:8080/a
    ip_addresses http://«8.8.8.8|192.0.2.1»/
    ip_addresses http://[«2606:2800:220:1::|2001:db8::1»]/a
    ip_addresses https://a.example/whois?ip=«1.2.3.4|192.0.2.1»
    phones https://wa.me/«254712345678|12025550100»?text=hi
    phones https://a.example/send?phone=«%2B33%206%2012%2034%2056%2078|+12025550100»&a=1
    phones https://a.example/?tel=«06+12+34+56+78|12025550100»#top
    phones https://t.me/«+79161234567|+12025550100»
    phones tel:«+44-20-7946-0958|+12025550100»
    ibans https://a.example/pay?to=«DE89370400440532013000|XX00-0000-0000-0000-0000»
    cards https://a.example/pay?card_number=«4012888888881881|4111-1111-1111-1111»
"""


@pytest.mark.parametrize(("kind", "marked"), cases(URLS))
def test_what_goes_from_a_url(kind, marked):
    start, old, new, end = marked.replace("»", "|").replace("«", "|").split("|")
    _, url, counts = masked(url=start + old + end)
    assert (url, counts) == (start + new + end, {kind: 1})
    assert urlsplit(url).scheme == urlsplit(start + old + end).scheme


@pytest.mark.parametrize(
    "url",
    [
        "https://medium.example/@jo.smith/a-post-0612345678",
        "https://maps.example/@48.8566,2.3522,15z/logo@2x.png",
        "https://shop.example/phone/12345678?id=4012888888881881&hotel=0612345678",
        "http://192.168.1.1/v/1.2.3.4/2019/04/19/%E0%B8%81%zz?q=a+12345678",
        "not a url [",
        "",
    ],
)
def test_other_urls_stay(url):
    assert masked(url=url) == ("", url, {})


def test_replacements_belong_to_nobody():
    assert phonenumbers.parse(PHONE).national_number % 10**7 in range(5550100, 5550200)
    assert not iban.is_valid(IBAN)
    assert masked(f"Tel: {PHONE} {CARD} {IBAN}")[2] == {}


PIECES = [*" -./()+,\n@x٠", "Tel ", "06", "12", "0612345678", "+33 6 12 34 56 78", "2019", "a.fr"]
PIECES += ["4012 8888 8888 1881", "DE89370400440532013000", "93.184.216.34", "٠٦١٢٣٤٥٦٧٨", PHONE]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_counts_say_whether_a_text_changed(text):
    result, _, counts = masked(text, "fra_Latn")
    assert bool(counts) == (result != text)


@pytest.mark.parametrize(
    "piece",
    [
        "1",
        "1 ",
        "(0",
        "06 12 34 56 78 ",
        "DE89 ",
        "%25",
        "//a@",
        "IP 8.8.8.8, ",
        "?pwd=a",
        "://a:",
        "CPF 1 ",
    ],
)
def test_time_is_linear(piece):
    def seconds(count):
        documents = pl.DataFrame({"text": [piece * count], "language": ["fra_Latn"]})
        start = time.process_time()
        bench.finished(documents.with_columns(url="http://a.fr/?tel=" + pl.col("text")))
        return time.process_time() - start

    assert seconds(3000) < 30 * seconds(300) + 0.1


def test_the_sql_function_takes_nulls_and_a_choice_per_row():
    connection = duckdb.connect()
    registry.register(connection, registry.Choices(str, list))
    text, url = "jo@corp.fr, 06 12 34 56 78", "http://93.184.216.34/"
    rows = [(text, url, "fra_Latn", False), (text, None, "fra_Latn", True), (None, url, None, True)]
    documents = pl.DataFrame(rows, ["t", "u", "l", "w"], orient="row")
    query = "select unnest(finish_document(t, u, l, w), recursive := true) from documents"
    connection.register("documents", documents.to_arrow())
    assert connection.sql(query).fetchall() == [
        ("email@example.com, 06 12 34 56 78", url, 1, 0, 0, 0, 0, 0, 0),
        (f"email@example.com, {PHONE}", None, 1, 0, 1, 0, 0, 0, 0),
        (None, "http://192.0.2.1/", 0, 1, 0, 0, 0, 0, 0),
    ]


@pytest.fixture(scope="module")
def documents(shared):
    return bench.documents()


def test_real_documents_are_finished_as_before_and_masked_once(documents):
    some = documents.sample(2000, seed=0)
    plain, wider = bench.finished(some, wider=False), bench.finished(some)
    assert plain["text"].to_list() == finish(some["text"].to_arrow()).to_pylist()
    assert plain["url"].equals(some["url"])
    assert wider["phones"].sum() == wider["text"].str.count_matches(PHONE, literal=True).sum() > 50
    again = bench.finished(wider.with_columns(some["language"]))
    assert again.select(KINDS).sum().row(0) == (0,) * len(KINDS)


def test_planted_numbers_are_found(documents):
    plants = bench.found(bench.plant(documents.filter("held_out"), 100, seed=2))
    assert plants["country"].n_unique() >= 10
    assert plants["found"].mean() >= 0.97


def test_the_wider_masking_loads_no_large_library():
    script = """
import sys, pyarrow as pa
from fineduck.udfs.edits import finishing
text = pa.array(["Tel. 06 12 34 56 78"])
finishing.finish_documents(text, text, pa.array(["fra_Latn"]), text.is_valid())
print({"polars", "numba", "phonenumbers"} & set(sys.modules))
"""
    said = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert said.stdout.strip() == "{'phonenumbers'}"
