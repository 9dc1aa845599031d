"""Whether the words around a number make it a count, a measure or a sum of money."""

import re

from fineduck.udfs.masking.digits import plain
from fineduck.udfs.masking.words import either

_CURRENCY = """
    usd eur gbp chf jpy rub uah cad aud rp rs inr idr vnd ksh kes tsh tzs sh shilingi kr rmb cny brl
    tl zł
"""
_UNIT = f"""
    {_CURRENCY} euro eur euros dollar* dólar* dolar* peso* reais pln lira đ đồng fcfa rupee* rupiah
    yen yuan won pounds kronor kroner kč ft lei km km2 km² m² m2 m3 m³ kg ha ton tons tonn* tonel*
    byte* bits octets kb mb gb hz khz kwh mwh ms ns seconds sekund* secondes segundos meter* metre*
    mètres metros metri miles litre* liter* litros people persons views visits visitors unit units items baud
    copies users subscribers downloads times votes shares points rows records cases cells
    per_year per_day a_year in_total par_an en_total al_año pro_jahr inhabitants
    residents devices iterations habitant* abitanti personas personnes persone pessoas
    unités unidades unità exemplaires vues fois voix veces vezes votos visitas usuarios einwohner*
    menschen personen stück einheiten aufrufe stimmen nutzer inwoners mensen invånare personer
    indbyggere innbyggere asukasta ihmistä mieszkańców osób ludzi sztuk obyvatel lidí locuitori fő
    kişi adet orang jiwa người watu руб* р грн тенге долл* евро человек* чел жител* людей осіб души
    штук* шт единиц* раз просмотр* голос* тонн* байт* км кг κάτοικοι κατοίκους άτομα ευρώ
"""
_UNIT_ANYWHERE = """
    元 円 万 亿 萬 億 美元 人次 人民币 人口 人。 人， 次 吨 公里 平方 字节 个 件 台 部 辆
    원 명 개 บาท คน ครั้ง ريال ریال تومان جنيه درهم دينار دولار
    نسمة شخص نفر रुपये रुपए लोग টাকা জন %
"""
_MEASURED = """
    population populat* población população popolazione einwohner* bevölkerung ludność nüfus*
    total toplam jumlah totale totaal sum summe somme suma soma gesamt insgesamt amount montant betrag revenue*
    budget gdp pib bip price prix precio preço preis sold count size views approximately
    населени* сумм* итого всего бюджет* ввп выручк* цена составил* составляет около
"""
_MEASURED_ANYWHERE = """
    人口 总计 总额 总数 共计 合计 合計 金额 金額 收入 销量 数量 产量 产值 高达 达到 인구 합계
    ประชากร จำนวน السكان مبلغ جمعیت जनसंख्या आबादी कुल राशि
"""
_SIGNS = "[$€£¥₹₽₺₫₩฿]"
_BEFORE = re.compile(
    rf"(?:{_SIGNS}|{either(_CURRENCY)}\.?) ?\Z"
    rf"|{either(_MEASURED, _MEASURED_ANYWHERE)}"
    r"(?: (?:of|is|was|de|von|ist|beträgt|est|es|è|é)|[为是は])?[ :=|\t]{0,3}\Z"
)
_AFTER = re.compile(
    rf"[.,][0-9]{{1,2}}(?![0-9])| ?(?:d[e'’] ?)?(?:{_SIGNS}|{either(_UNIT, _UNIT_ANYWHERE)})|人\Z"
)


def is_quantity(text: str, start: int, end: int) -> bool:
    after = text[end : end + 16].lower()
    if _AFTER.match(after) or _AFTER.match(plain(after)):
        return True
    return bool(_BEFORE.search(plain(text[max(0, start - 18) : start]).lower()))
