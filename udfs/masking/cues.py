"""What the words around a number say that it is."""

import re
from enum import IntEnum

from udfs.masking.digits import plain

REACH = 48

# In each list, a word that ends in * may go on, and _ is a space. Scripts that join words or
# their prefixes have lists of their own, which match anywhere.
_PHONE = """
    tel tél tell tels telp tlp tlf tlfn tfn tfno tlfno telf tf tlm tph teil telef* teléf* téléph*
    teleph* telèf* phone phones ph fon fono fone ffôn ffon* fax* faks* telefax mob mobil* mobiel
    móvil movil cel cell cellphone celular cellulare portable handy gsm hp hotline helpline
    whatsapp* watsap* wasap wa viber zalo sms call callto puh matkapuh puhelin* sími sima síma tālr* simu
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
_CONTACT = """
    contact* contat* kontak* calling dial text ring appel* joindre joign* llam* ligue ligar chiam*
    anruf* rufen erreich* bel bellen soita hubungi hub piga* wasiliana mawasiliano arayın* ulaş*
    iletişim liên_hệ gọi zadzwoń skambin* звон* позвон* контакт* обад* связ* επικοινων* καλέστε
"""
_CONTACT_ANYWHERE = """
    联系 聯繫 聯絡 咨询 客服 連絡 問い合わせ 問合せ 문의 ติดต่อ สอบถาม ទំនាក់ទំនង اتصل اتصال تواصل تماس رابطہ
    संपर्क सम्पर्क कॉल যোগাযোগ సంప్రదించ தொடர்பு
"""
_OTHER = """
    isbn* issn ean* upc gtin asin sku doi pmid oclc imei icq id uid ref réf reference référence
    referencia order orders invoice tracking serial model item part_no part_number ticket patent account acct
    version build code codice código codigo kod kodu commande facture pedido factura ordine
    bestell* rechnung* artikel* auftrag* kunden* konto* blz sipariş fatura oda agizo akaunti rek
    rekening siren siret rcs tva vat iva p.i nip regon krs cif nif cpf cnpj cep ičo ič org orgnr
    cvr kvk timestamp score scores lat lon gps population
    заказ* артикул* инн огрн кпп бик окпо счет* счёт* р/с код № #
"""
_OTHER_ANYWHERE = """
    qq qq1 qq2 qq群 icp备 icp证 网安备 订单 訂單 单号 编号 編號 账号 帐号 货号 型号 代码 条码
    注文 品番 型番 주문 계좌 등록
    คำสั่งซื้อ รหัส บัญชี الطلب حساب ردمك شابک سفارش کد ऑर्डर आर्डर खाता অর্ডার ఆర్డర్ מק"ט
"""
_NUMBER = """
    number num no nr n° nº numéro número numero numer nummer nomor namba nambari numarası is au de
    ya at on us номер* номеру
"""
_NUMBER_ANYWHERE = (
    "号码 號碼 番号 번호 号 號 是 为 は เลขที่ หมายเลข رقم شماره نمبر नंबर संख्या नं নম্বর నంబర్ ቁጥር"
)
_CURRENCY = "usd eur gbp chf rp rs inr idr vnd ksh kes tsh tzs sh shilingi kr rmb cny brl tl zł"
_UNIT = f"""
    {_CURRENCY} euro* dollar* dólar* peso* reais pln lira đ đồng fcfa km km2 km² m² m2 kg ha ton*
    byte* kb mb hz people views habitant* personas mieszkańców osób руб* р грн тенге человек км
"""
_UNIT_ANYWHERE = "元 円 万 亿 美元 人次 원 บาท ريال ریال تومان جنيه درهم دينار रुपये रुपए টাকা %"
_SIGNS = "[$€£¥₹₽₺₫₩฿]"


def _either(words: str, anywhere: str = "") -> str:
    def choice(names: str) -> str:
        longest_first = sorted(names.split(), key=len, reverse=True)
        each = "|".join(map(re.escape, longest_first)).replace("_", " ").replace(r"\*", r"\w*")
        # One look at the first letter spares trying every word.
        initials = re.escape("".join(sorted({name[0] for name in longest_first})))
        return f"(?=[{initials}])(?:{each})"

    letter = "[a-zà-ɏά-ֆḁ-ỹ]"
    whole = f"(?<!{letter}){choice(words)}(?!{letter})"
    return f"(?:{whole}|{choice(anywhere)})" if anywhere else whole


_THEN = rf"(?:[\W_]{{0,4}}{_either(_NUMBER, _NUMBER_ANYWHERE)}){{0,2}}[\W_]{{0,6}}\Z"
_NAMES_PHONE = re.compile(_either(_PHONE, _PHONE_ANYWHERE) + _THEN)
_NAMES_OTHER = re.compile(_either(_OTHER, _OTHER_ANYWHERE) + _THEN)
_SUGGESTS_PHONE = re.compile(_either(_PHONE + _CONTACT, _PHONE_ANYWHERE + _CONTACT_ANYWHERE))
_INITIAL = re.compile(r"(?<!\w)[tfmт] ?[.:] ?\Z")
_PRICE = re.compile(rf"(?:{_SIGNS}|{_either(_CURRENCY)}\.?) ?\Z")
_QUANTITY = re.compile(
    rf"[.,][0-9]{{1,2}}(?![0-9])| ?(?:{_SIGNS}|{_either(_UNIT, _UNIT_ANYWHERE)})"
)
# A path, a parameter, a fraction or a longer code holds the digits.
_JOINED_BEFORE = re.compile(r"(?:[a-z_=#&]|[a-z0-9][/-]|[0-9][.,:]|//)\Z")
_JOINED_AFTER = re.compile(r"[a-z]{1,3}[0-9]|[_=°]|\.(?:[a-z]?html?|jpe?g|png|pdf|php|com|net)")
_SPACED_OUT = re.compile("(?<=[一-鿿]) +(?=[一-鿿])")
# Read backwards: a cue reaches over one line's end, and over an hour but no longer number.
_LAST_WORDS = re.compile(r"[^0-9\n。]*+(?:(?:[0-9]{1,2}(?![0-9])|\n+)[^0-9\n。]*+)?")


class Cue(IntEnum):
    OTHER = -2
    """It is named as something else."""
    JOINED = -1
    NONE = 0
    NEAR = 1
    NAMED = 2


def _before(text: str, start: int) -> str:
    # Chinese spaces out a label to align it: 电　话
    return _SPACED_OUT.sub("", plain(text[max(0, start - REACH) : start]).lower())


def cue(text: str, start: int, end: int) -> Cue:
    """Return how surely the words before a run of digits call it a phone number."""
    before = _before(text, start)
    last = _LAST_WORDS.match(before[::-1])
    near = _SUGGESTS_PHONE.search(before, len(before) - last.end()) if last else None
    if near and _NAMES_PHONE.search(before, near.start()):
        # In a link, /phone/1234567 is a product.
        is_path = before.endswith("/") and not before.endswith("wa.me/")
        return Cue.NEAR if is_path else Cue.NAMED
    if _JOINED_AFTER.match(text[end : end + 6].lower()):
        return Cue.JOINED
    if _NAMES_OTHER.search(before, max(0, len(before) - 28)):
        # In "call to order 0800 123 456" the spelling decides.
        is_bare = text[start:end].isdigit() and int(text[start]) > 0
        return Cue.NONE if near and not is_bare else Cue.OTHER
    is_joined = text[start].isdigit() and _JOINED_BEFORE.search(before[-2:])
    if (near or _INITIAL.search(before[-5:])) and (not is_joined or text[start] == "0"):
        return Cue.NEAR
    return Cue.JOINED if is_joined else Cue.NONE


def is_quantity(text: str, start: int, end: int) -> bool:
    after = plain(text[end : end + 14]).lower()
    return bool(_QUANTITY.match(after) or _PRICE.search(text[max(0, start - 10) : start].lower()))
