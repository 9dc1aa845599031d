"""Cues: the words and signs around a number that show what kind of number it is."""

import re
from enum import IntEnum

from fineduck.udfs.masking.digits import plain
from fineduck.udfs.masking.words import either

REACH = 48

_PHONE = """
    tel tél tels telp tlp tlf tlfn tfn tfno tlfno telf tlm tph teil telef* teléf* téléph*
    teleph* telèf* phone fon fono fone ffôn ffon* fax* faks* telefax mob mobil mobiltel* mobiln* mobiel
    móvil movil cel cellphone celular cellulare handy hotline helpline
    whatsapp* watsap* wasap viber zalo callto puh matkapuh puhelin* sími sima síma tālr* simu
    ssimu rununu waya sđt sdt đt điện_thoại mogala bilbila wa.me rufnummer
    тел телефон* тэлефон* моб мобильн* мобилен факс* сот утас ватсап τηλ τηλέφων* κινητό φαξ
    հեռ հեռախոս* ტელ*
"""
_PHONE_ANYWHERE = """
    电话 電話 手机 手機 热线 熱線 专线 專線 传真 傳真 座机 致电 致電 拨打 撥打 携帯 ファックス
    전화 팩스 휴대폰 핸드폰 연락처
    โทร โทรศัพท์ มือถือ โทรสาร แฟกซ์ เบอร์ ໂທ ទូរស័ព្ទ ဖုန်း ဖုန္း هاتف تلفن تليفون تلفون تېلېفون فاكس فاکس فکس
    جوال موبايل موبایل واتساب واتس فون טלפון טל' נייד פקס फोन फ़ोन मोबाइल मोबाईल मोबा दूरभाष हेल्पलाइन
    ফোন মোবাইল ఫోన్ మొబైల్ தொலைபேசி கைபேசி ಫೋನ್ ದೂರವಾಣಿ ಮೊಬೈಲ್ ഫോൺ ફોન મોબાઇલ ਫੋਨ ਫ਼ੋਨ දුරකථන ስልክ ስልኪ
    ☎ ☏ ✆ 📞 📱
"""
# These are also a journal, a state, a brand or plain words, so they count only before a colon.
_PHONE_LABEL = "phones cell mobile portable gsm hp ph tf tell wa sms call"
_CONTACT = """
    contact* contat* kontak* calling dial text ring reach appel* joindre joign* llam* ligue ligar
    chama* chame zavol* volejte infolin* linka zvoni* zvani* chiam*
    anruf* rufen erreich* bel bellen soita hubungi hub piga* wasiliana mawasiliano arayın* ulaş*
    iletişim liên_hệ gọi zadzwoń skambin* звон* позвон* контакт* обад* связ* επικοινων* καλέστε
"""
_CONTACT_ANYWHERE = """
    联系 聯繫 聯絡 咨询 客服 連絡 問い合わせ 問合せ 문의 ติดต่อ สอบถาม ទំនាក់ទំនង اتصل اتصال تواصل تماس رابطہ
    संपर्क सम्पर्क कॉल যোগাযোগ సంప్రదించ தொடர்பு
"""
# What may stand between a word of contact and its number.
_LINK = """
    us me him her now today free toll at on to or nous moi le au al el a o ao para nos ci allo il
    sie uns an unter ons op naar til till oss på os meille numeroon nasi kwa kupitia kami di ke bize pod na
    нам по на μας στο
"""
_LINK_ANYWHERE = "我们 我們 方式 人 ได้ที่ ที่ เรา على بنا معنا عبر با करें पर"
_OTHER = """
    isbn* isbn-10 isbn-13 issn eissn ean* upc gtin asin sku mpn doi pmid pmcid pmc arxiv bibcode orcid isni viaf lccn
    oclc gnd urn hdl rrid accession imei icq id uid pid ref réf reference référence
    referencia order orders invoice tracking serial* model item part_no part_number ticket patent account acct
    version build code codice código codigo kod kodu commande facture pedido factura ordine
    bestell* rechnung* artikel* auftrag* kunden* konto* blz sipariş fatura oda agizo akaunti rek
    rekening siren siret rcs tva vat iva p.i nip regon krs cif nif cpf cnpj cep ičo ič org orgnr
    cvr kvk oib abn duns ssn nik cpr licen* lizenz* registration ndc nsn zbmath part case_no case_number permit decree
    timestamp epoch hash checksum crc sudoc bnf libris
    score scores lat lon gps population zip postcode* postal postaux postales plz postleitzahl*
    postnummer postinumero* pincode
    заказ* артикул* инн огрн* кпп бик окпо снилс єдрпоу счет* счёт* р/с код индекс* лицензи* № #
"""
_OTHER_ANYWHERE = """
    qq qq1 qq2 qq群 群号 icp备 icp证 网安备 订单 訂單 单号 编号 編號 账号 帐号 货号 型号 代码 条码 邮编 郵遞區號 时间戳
    专利 书号 刊号 注文 品番 型番 郵便番号 〒 주문 계좌 등록 우편번호
    คำสั่งซื้อ รหัส บัญชี الطلب حساب ردمك شابک سفارش کد ऑर्डर आर्डर खाता অর্ডার ఆర్డర్ מק"ט
"""
_DRAW = """
    lott* loto* loter* lotér* euromill* eurojackpot powerball keno bingo jackpot draw drawn winning
    tirage* gagnant* quinté* tiercé* arrivée pronostic* gewinnzahl* ziehung* sorteo* sorteio* ganador*
    dezenas mega-sena quina estrazion* vincent* losowani* trekking çekiliş* лото* лотере* тираж* выигрышн*
"""
_DRAW_ANYWHERE = "开奖 開獎 中奖 彩票 双色球 大乐透 当選 当せん ロト 로또 당첨 หวย สลาก लॉटरी"
_CARD = """
    card* creditcard cc ccn pan visa mastercard amex carte tarjeta cartão carta kart* kort* kaart*
    kreditkart* карт* κάρτα*
"""
_CARD_ANYWHERE = "卡 カード 카드 บัตร بطاقة کارت कार्ड"
_NUMBER = """
    number num no nr n° nº numéro número numero numer nummer nomor namba nambari numarası is au de
    ya at on us es er ist est je č čísl* номер* номеру
"""
_NUMBER_ANYWHERE = (
    "号码 號碼 番号 번호 号 號 是 为 は เลขที่ หมายเลข رقم شماره نمبر नंबर संख्या नं নম্বর నంబర్ ቁጥር"
)

_THEN = rf"(?:[\W_]{{0,4}}{either(_NUMBER, _NUMBER_ANYWHERE)}){{0,2}}[\W_]{{0,6}}"
_PHONE_WORD = re.compile(
    f"(?P<name>{either(_PHONE, _PHONE_ANYWHERE)})|(?P<label>{either(_PHONE_LABEL)})"
    f"|{either(_CONTACT, _CONTACT_ANYWHERE)}"
)
_LEADS_ON = re.compile(_THEN)
_LINKS = re.compile(
    rf"(?:[\W_]{{0,4}}{either(_LINK + _NUMBER, f'{_LINK_ANYWHERE} {_NUMBER_ANYWHERE}')}){{0,4}}[\W_]{{0,6}}"
)
_NAMES_OTHER = re.compile(rf"{either(_OTHER, _OTHER_ANYWHERE)}{_THEN}\Z")
_NAMES_DRAW = re.compile(either(_DRAW, _DRAW_ANYWHERE))
_NAMES_CARD = re.compile(rf"{either(_CARD, _CARD_ANYWHERE)}{_THEN}\Z")
_INITIAL = re.compile(r"(?<!\w)[tfmт] ?[.:] ?\Z")
# The digits are part of a path, a parameter, a fraction or a longer code.
_JOINED_BEFORE = re.compile(r"(?:[a-z_=#&]|[a-z0-9][/-]|[0-9][.,:]|//)\Z")
_JOINED_AFTER = re.compile(
    r"-?[a-z]{1,3}[0-9]|[a-f]{5}|[_=°]|\.(?:[a-z]?html?|jpe?g|png|pdf|php|com|net)"
)
_DOI = re.compile(r"(?<![0-9.])10\.[0-9]{4,9}/[!-~]*\Z")
# The digits are part of an expression, a call or a statement.
_CODE_BEFORE = re.compile(
    r"(?i)(?:[=<*%^×÷]=? ?-?|[0-9a-z)] [+/>] |[a-z_][(\[]-?"
    r"|\b(?:return|mod|modulo|seed|offset|error|value|constant|max|min|limit|prime|no|nr)[.:]? -?)\Z"
)
_CODE_AFTER = re.compile(r"(?:[uU]?[lL]{1,2}|[uUn])\b|\)*;(?:\n|\Z)| ?[*×÷^=] ?[0-9(]|\]| [<>=]=? ")
# A figure in the next cell or on the next line.
_CELL_BEFORE = re.compile(r"[0-9%] ?[|\t;] ?\Z|[0-9][.,][0-9]{1,2}%?\s\Z")
_CELL_AFTER = re.compile(r"(?: ?[|\t;] ?|\s)[-+]?[0-9]+(?:[.,][0-9]{1,2}(?![0-9.])|%)")
_IN_THREES = re.compile(r"[0-9]{2,3}(?:\s[0-9]{3}){2}")
_WORD_FOLLOWS = re.compile(r" ?\w")
_SPACED_OUT = re.compile("(?<=[一-鿿]) +(?=[一-鿿])")
# Matched on reversed text. One line break, or a number of up to two digits, may follow a cue.
_LAST_WORDS = re.compile(r"[^0-9\n。]*+(?:(?:[0-9]{1,2}(?![0-9])|\n+)[^0-9\n。]*+)?")


class Cue(IntEnum):
    OTHER = -2
    """It is named as something else."""
    JOINED = -1
    """It is attached to a path, a parameter or a longer code."""
    NONE = 0
    NEAR = 1
    """A word of phones or of contact is in the sentence, as in "Phones sold 23456789"."""
    INVITED = 2
    """Such a word leads up to it, as in "call us on", or it is listed after a phone number."""
    LISTED = 3
    """It is listed after a named one."""
    NAMED = 4
    """A word such as "tel" or "fax" names it."""


def _before(text: str, start: int) -> str:
    before = plain(text[max(0, start - REACH) : start]).lower()
    # Chinese spaces out a label to align it: 电　话
    return before if before.isascii() else _SPACED_OUT.sub("", before)


def cue(text: str, start: int, end: int) -> Cue:
    """Return how surely the words before a run of digits call it a phone number."""
    if _DOI.search(
        text, max(0, start - 128), start + 13 if text.startswith("10.", start) else start
    ):
        return Cue.OTHER
    before = _before(text, start)
    last = _LAST_WORDS.match(before[::-1])
    words = list(_PHONE_WORD.finditer(before, len(before) - last.end())) if last else []
    for word in words:
        is_name = word["name"] or (word["label"] and re.search(":|n[ou]", before[word.end() :]))
        if is_name and _LEADS_ON.fullmatch(before, word.end()):
            # In a link, /phone/1234567 is a product.
            is_path = before.endswith("/") and not before.endswith("wa.me/")
            return Cue.NEAR if is_path else Cue.NAMED
    if _JOINED_AFTER.match(text[end : end + 6].lower()):
        return Cue.OTHER
    is_joined = text[start].isdigit() and _JOINED_BEFORE.search(before[-2:])
    if words and _LINKS.fullmatch(before, words[-1].end()):
        return Cue.INVITED
    if _NAMES_OTHER.search(before, max(0, len(before) - 28)):
        # "Call to order 0800 123 456" has cues of both kinds, so the number's format decides.
        is_bare = text[start:end].isdigit() and int(text[start]) > 0
        return Cue.NONE if words and not is_bare else Cue.OTHER
    # A count is followed by what it counts.
    if words and _IN_THREES.fullmatch(text, start, end) and not _WORD_FOLLOWS.match(text, end):
        return Cue.INVITED
    if (words or _INITIAL.search(before[-5:])) and (not is_joined or text[start] == "0"):
        return Cue.NEAR
    return Cue.JOINED if is_joined else Cue.NONE


def names_card(text: str, start: int) -> bool:
    return bool(_NAMES_CARD.search(_before(text, start)))


def is_draw(text: str, start: int) -> bool:
    """Whether the words before mention a lottery or a race."""
    return bool(_NAMES_DRAW.search(text[max(0, start - 80) : start].lower()))


def is_operand(text: str, start: int, end: int) -> bool:
    """Whether bare digits stand in code, in a sum or in a table of figures."""
    before, after = plain(text[max(0, start - 12) : start]), plain(text[end : end + 16])
    is_in_code = _CODE_BEFORE.search(before) or _CODE_AFTER.match(after)
    return bool(is_in_code or _CELL_BEFORE.search(before) or _CELL_AFTER.match(after))
