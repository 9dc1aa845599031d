"""Public IP addresses, told apart from versions, section numbers, citations and amounts."""

import ipaddress
import re
from collections.abc import Iterator

from fineduck.udfs.masking import quantities
from fineduck.udfs.masking.spans import Span
from fineduck.udfs.masking.words import either

IPV4 = "192.0.2.1"
IPV6 = "2001:db8::1"
MAY_HOLD = r"[0-9]\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]|[23][0-9A-Fa-f]{3}:[0-9A-Fa-f]+:"

_IPV4 = re.compile(r"(?<![0-9A-Za-z])(?<![0-9]\.)(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?!\.?[0-9])")
# With one group before `::`, it is a slice in code.
_IPV6 = re.compile(
    r"(?<![0-9A-Za-z:])[23][0-9A-Fa-f]{3}:[0-9A-Fa-f]{1,4}(?::{1,2}[0-9A-Fa-f]{1,4}){1,6}"
    r"(?![0-9A-Za-z])"
)
# Python finds a pattern that starts with a fixed character ten times as fast.
_IPV4_MIDDLE = re.compile(r"\.[0-9]{1,3}\.[0-9]{1,3}\.[0-9]")
_IPV6_MIDDLE = re.compile(":(?<=[23][0-9A-Fa-f]{3}:)")

_ADDRESS = """
    ip ips ipv4 dns nameserver* resolver* ping ssh telnet nslookup traceroute tracert whois nmap
    inet addr address addresses adres* dirección endereço indirizzo osoite* gateway proxy src dst
    rhost hostname forwarded-for адрес* айпи
"""
_ADDRESS_ANYWHERE = "地址 アドレス 아이피 ไอพี آیپی"
# These also name products, or stand before a version.
_MACHINE = """
    server* serveur* servidor* host hosts client peer remote user benutzer utilisateur usuario
    blocked banned ban block deny allow from connect* login attack* request* via сервер* хост*
"""
_MACHINE_ANYWHERE = "服务器 伺服器 主机 サーバ 서버"
_VERSION = """
    version* versi* versão verze verzi* verzió wersj* sürüm* phiên_bản toleo útgáf* v ver rev build
    release* firmware sdk assemblyversion fileversion productversion верси* версі* сборк* прошивк*
    έκδοσ*
"""
_VERSION_ANYWHERE = "版本 バージョン 버전 เวอร์ชัน เวอร์ชั่น إصدار نسخة نسخه גרסה संस्करण"
_NUMBERING = """
    chrome chromium firefox safari opera edge brave thunderbird android ios java cath
    driver* treiber update* upgrade* patch kernel ec e.c кф oid oids section* sec sect
    subsection* chapter* chap ch clause* paragra* para par article* art item rule* table fig figure
    annex appendix requirement* abschnitt* kapitel kapittel ziffer punkt* absatz nr chapitre sección
    seção secção sezione capítulo capitolo apartado artículo artigo articolo punto ponto numeral
    hoofdstuk artikel avsnitt afsnit luku kohta kohda* rozdzia* pkt kapitol* bölüm* madde* pasal bab
    sehemu kifungu mục điều раздел* пункт* подпункт* глав* стать* п пп розділ* ενότητα
"""
_NUMBERING_ANYWHERE = "§ 版 第 章节 条款 ข้อ البند القسم بخش סעיף धारा खंड"
# A word also names the numbers that are listed after its first.
_LIST = r"(?:[0-9]+(?:\.[0-9]+){1,5}\W{0,3}(?:[^\W\d]{1,4} )?)*\Z"
_NAMES_NUMBERING = re.compile(
    f"(?:({either(_VERSION, _VERSION_ANYWHERE)})|{either(_NUMBERING, _NUMBERING_ANYWHERE)})"
    rf"\W{{0,4}}(?:(?:is|to|from|number|no)\W+)?{_LIST}"
)
_NAMES_ADDRESS = re.compile(either(_ADDRESS, _ADDRESS_ANYWHERE) + rf"[^\n.]{{0,24}}{_LIST}")
_NAMES_MACHINE = re.compile(either(_MACHINE, _MACHINE_ANYWHERE) + r"\W{0,3}(?:(?:to|at|is) )?\Z")
# A port, a network's size, or the rest of a web server's log line.
_ADDRESS_GOES_ON = re.compile(
    r":[0-9]{2,5}(?![0-9.])|/(?:8|[12][0-9]|3[0-2])\b(?!\.)| port | - - | GET | POST "
)
# `Chrome/120.0.0.0`, `rv:1.9.2.28`, `lib-1.2.3.4`, `lib==1.2.3.4` and `1.2.3.4-beta`.
_VERSION_STARTS = re.compile(
    r"(?:(?<![\w/.:-])[A-Za-z][\w-]*/|\brv:|[A-Za-z][-_]|[a-z]:[a-z-]+:|\^)\Z"
)
_COMPARED = re.compile(r"(?:[<>~]= ?|[a-z]==)\Z")
_LIST_GAP = re.compile(r"(?:[,;]|,? [^\W\d]{1,3})? ?")
_VERSION_GOES_ON = re.compile(
    r"(?i)[-_.+]?(?:alpha|beta|rc|dev|final|release|snapshot|jar|zip|tar|exe|msi|dll|apk|deb|rpm)"
    r"(?![a-z])| ?(?:版|节|節|条|버전)"
)
_LAST_WORD = re.compile(r"([^\W\d_][\w+]*)[.,]? ?\(?\Z")
# Most parts of a version or a section's number are at most this, but only one in eight of an address's.
SMALL = 30


def spans_v4(text: str) -> Iterator[Span]:
    last = None
    for middle in _IPV4_MIDDLE.finditer(text):
        found = _IPV4.search(text, max(0, middle.start() - 3), middle.end() + 4)
        if not found:
            continue
        start, end = found.span()
        is_listed = bool(last and _LIST_GAP.fullmatch(text, last, start))
        if found[0] == IPV4 or (is_public(found[0]) and _is_address(text, start, end, is_listed)):
            yield Span(start, end, "ip_addresses", IPV4)
            last = end


def spans_v6(text: str) -> Iterator[Span]:
    for middle in _IPV6_MIDDLE.finditer(text):
        found = _IPV6.match(text, middle.start() - 4)
        if found and is_public(found[0]):
            yield Span(*found.span(), "ip_addresses", IPV6)


def is_public(address: str) -> bool:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    return parsed.is_global and not parsed.is_multicast


def _is_address(text: str, start: int, end: int, is_listed: bool) -> bool:
    before, parts = text[max(0, start - 48) : start], list(map(int, text[start:end].split(".")))
    words = before.lower()
    if before.endswith("://") or _ADDRESS_GOES_ON.match(text, end):
        return True
    small = sum(part <= SMALL for part in parts)
    may_be_version = small > 1 or 0 in parts
    is_called = _NAMES_ADDRESS.search(words)
    # Many of these words are common, as "para" and "v" are, so the number must fit them too.
    if (name := _NAMES_NUMBERING.search(words)) and (
        len(name[1] or "") > 2 or (small and (may_be_version or name[1] or not is_called))
    ):
        return False
    is_joined = _COMPARED.search(before) or (_VERSION_STARTS.search(before) and may_be_version)
    if _VERSION_GOES_ON.match(text, end) or (is_joined and not is_called):
        return False
    if is_called or is_listed:
        return True
    is_step = small > 2 and text.startswith(f" to {parts[0]}.", end)
    if parts[3] == 0 or parts[1] == parts[2] == 0 or is_step:
        return False
    if _NAMES_MACHINE.search(words):
        # Not "SQL Server 13.1.4.2", nor "from 1.2.3.4 to 1.2.3.5".
        is_product = re.search(r"[A-Z]\w* (?:Server|Client|Host) \Z|[Ff]rom \Z", before)
        if parts[0] > SMALL or not is_product:
            return True
    return not (_is_numbering(parts, small, before) or _is_amount(text, start, end, parts))


def _is_numbering(parts: list[int], small: int, before: str) -> bool:
    is_oid = parts[0] <= 2 and parts[1] <= SMALL
    is_enzyme = parts[0] <= 7 and 99 in parts[1:3] and small > 1
    # A product, an author or a book.
    is_after_name = (word := _LAST_WORD.search(before)) and not word[1].islower()
    is_low = parts[0] <= 2 * SMALL and (small > 1 or (small > 0 and max(parts) < 100))
    is_cited = is_after_name and (is_low or parts[1] == 0 or (0 in parts and parts[0] < 100))
    return small > 3 or (small > 2 and parts[0] < 100) or is_oid or is_enzyme or bool(is_cited)


def _is_amount(text: str, start: int, end: int, parts: list[int]) -> bool:
    if min(parts[1:]) < 100:
        return False
    is_round = parts[2] % 50 == parts[3] % 50 == 0
    return parts[0] < 10 or is_round or quantities.is_quantity(text, start, end)
