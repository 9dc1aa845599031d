"""What looks like personal data stays, and the real thing beside it goes."""

import pytest

from fineduck.udfs.masking.emails import EMAIL
from fineduck.udfs.masking.ips import IPV4, IPV6
from fineduck.udfs.masking.phones import PHONE
from tests.udfs.masking.support import cases, masked

VERSIONS = """
    eng Chrome 120.0.0.0, Opera 76.0.123.45 and Edge 119.0.215.58 are out
    eng Mozilla/5.0 (Windows NT 10.0; rv:1.9.2.28) AppleWebKit/537.36 Chrome/131.0.0.0 YaBrowser/24.12.45.98
    eng v1.2.3.4, V 41.77.3.90, ver. 45.77.83.91 and version: 112.45.67.89
    eng Versions 41.2.77.90, 41.3.77.91 and 41.3.78.92 are affected
    eng We upgraded from 4.12.7.33 to 4.13.1.45 on SQL Server 13.2.45.26
    eng The server version is 8.45.120.7, with firmware 61.44.12.90
    eng pip install opencv-python==4.8.1.78 or get lib-11.45.2.88.jar or 45.66.12.90-beta
    eng NVIDIA 31.0.15.46, Zoom 5.17.11.213, Flash Player 32.0.0.171 and Skype 7.40.0.151
    eng AssemblyVersion("45.33.102.7")
    deu Nach dem Update auf 7.29.3.114 läuft Treiber 46.71.33.9
    rus Вышла версия 45.71.90.112, прошивка 3.41.55.2
    cmn 已更新至版本45.66.102.7，微信8.0.43.25版
    jpn バージョン52.41.7.90を公開
    eng reverse transcriptase (EC 2.7.7.49), E.C. 3.4.21.105, 1.14.99.54 and 2.3.1.180
    eng Bump lib from 45.2.1.3 to 45.2.1.4, foo (>= 3.44.55.66), com.acme:lib:12.44.5.61, brave 1.61.109.120
    eng OID 1.3.101.112, 2.5.29.37, 2.23.140.1 and 1.3.6.1.4.1.311.21.7
    eng Livy 39.8.3.1; Plin. 36.45.12.3; Dig. 50.16.195.2; Cod. Theod. 16.10.12.1; Polybius 38.21.1.3
    rus Ливий 39.8.3.1, пункт 45.2.33.41
    eng See section 45.3.41.2, § 112.4.33.7, Table 41.33.2.7 and clauses 52.1.44.3 and 52.1.44.41
    spa según el apartado 41.2.33.7 y 42.3.1.2
    ind anggaran Rp 125.250.110.210 untuk 12.150.200.175 jiwa
    deu Es leben 7.125.130.245 Menschen
"""
CODE = """
    eng C = A@B.transpose() + x@self.weight + q@k.mT + A@B.dot(C) + x@W.sum() + a@b.to(device)
    eng y = inputs@layer.weight + X@np.linalg.inv(A) + hidden@self.fc.bias + a@b.is_cuda
    eng z = mat@vec.to(device) + W1@h.relu()
    eng head(pbmc@meta.data); this@MainActivity.finish(); return@forEach.also
    eng @app.route("/") @pytest.mark.parametrize x=1@functools.lru_cache(maxsize=2)
    eng npm i pkg@1.2.3 react@18.2.0-beta.rc @scope/pkg@4.x lodash@4.17.21.min.js tool@1.2.3.4
    eng uses: actions/checkout@v4.1.1 and go get example.org/mod@v0.3.1-rc.one
    eng git clone git@host:repo git@github.com:jo/repo.git; ssh -T git@gitlab.example.org
    eng scp a.txt deploy@build.example.org:/srv/www and ssh://hg@code.example.org/repo
    eng root@web.example.org:~$ systemctl start getty@tty1.service
    eng icon@2x.webp, banner@1.5x.jpg, every[2000::2] and a[2048::16]
    spa Hola amig@s.No faltéis, niñ@s.Además
    eng Meet me@home.Thanks
    eng Call the function with 2147483647 or call it with 4294967295, then call 9007199254740991
    hin const MAX = 9876501234; seed(9812345670) और 8589934592 बाइट
    cmn 最大值17179869184，x = 13912345678 * 2
    fra chiffres = "0123456789"
    eng DATABASE_URL=postgres://app:${DB_PASSWORD}@db/app or https://api.example/?api_key=YOUR_API_KEY
    eng connect(user="jo", password=secret) and f(a,password=b); http://localhost:3000/@jo
"""
IDENTIFIERS = """
    swh kwa namba doi:10.1016/j.cell.2019.05.031 na https://doi.org/10.1016/j.tel.2020.0712345678
    eng 10.1080/09500693.2019.1623456, 10.1177/0146167219876543 and 10.1007/s00125-019-04959-1
    deu doi 10.1055/s-0030-1234567 und 10.1024/0301-1526/a000123
    eng Cell 2019 177 1888-1902; Cell. 2019;177(7):1888-1902; Seattle, WA 98101-1234; pH 7.35-7.45
    eng Contact the author about PMID 23456789, PMC3456789, arXiv:2301.12345v2 or CAS 7732-18-5
    deu ISSN 0340-1804, ISBN 3-499-13599-X, ORCID 0000-0002-1825-0097, UPC 036000291452, 042100005264
    eng ISBN-10: 0735211299, ["0241528151"], SerialNumber: 0123456781ABCDEF, group 224.0.0.251
    fra SIRET 732 829 320 00074, ISBN 2-07-036822-X
    rus ИНН 7707083893, ОГРН 1027700132195, КПП 773601001
    por CNPJ 11.222.333/0001-81
"""
QUANTITIES = """
    eng Phones sold 23456789 units, and mobile 2125550187 users
    eng Phone sales rose to 2125550187 last year, and calls to 415 867 530
    rus На Земле живёт 8 045 311 447 человек, а будет 8 912 345 678
    rus Телефонов продано 8 495 123 456 штук
    spa La población es de 612 345 678. El presupuesto, 912 345 678 euros
    pol Sprzedano 601 234 567 egzemplarzy telefonów
    fra Il y a 1 045 311 447 téléphones et 8 045 311 447 habitants
    deu Handys: 17 123 456 789 Stück, Umsatz 1 030 123 456
    cmn 手机销量13812345678台，总人口为13912345678，共计15012345678
    hin जनसंख्या 9812345670 और 9823456701 लोग
    tur Toplam 5321234567, yani 532 123 456 kişi
    eng Called at 1700000000 or 1700000000123, on 20190419 083612, from 0830-1730
    deu Kontakt seit 20190419-0836, geöffnet 0800-1630, Stand 01022019
    fra 06 12 23 34 45 et 03-11-25-33-41-49 et 01 07 19 28 42 03 09
    fra Tirage du Loto : 06 41 23 12 35
    deu Gewinnzahlen: 03 41 25 12 33 49, zuvor 04 08 15 16 23 42
    cmn 开奖号码：01 33 12 08 25 17
    deu Zahlen 03 41 25 12 33 49 Superzahl 7
    fra Les nombres 448-848-844 / 171-717-117
    ind Transfer a.n. Sari, No. 8991234567
    jpn |1.48.7||08-05-07-0736.4| 2d : 03 – 86 – 01 – 13 – 61 – 18 – 08
    tur Gömlek 021704-32411, 05 2013. 05 2013
    cmn 正式版 8.00.002 06-09，2018-02-093，07-142016-17赛季
    dan Ugens tal: 22 24 31 35
    deu Wir liefern nach 01067-01328, 04103 - 04357 und 10115-14199
    deu Kontakt für PLZ 03042-19999
    fra de 01000-01990 et 75001-75020
    por faixa 01000-000 - 05999-999
    pol kody 00-001 - 04-999
    hin पिन 110001-110096
    jpn 〒060-0001-060-0042
    cmn | 2019 | 13812345678 | 4.5% |
    hin 2019\t9812345670\t12.5
    rus 8 495 123 456 8 812 345 678 9 123 456
    eng Sizes 400/600/800/1000 ml, 128/256/512/1024 bits, 0.65 0.08- 0.15
    slv v odločitvi št. 018-179/2014
    deu Kontakt: Gartenstraße 164 80788 München
    deu 0.312 0.456 0.789 0.123 und 0,0301234567
"""


@pytest.mark.parametrize(
    ("language", "text"),
    cases(VERSIONS.rstrip() + CODE.rstrip() + IDENTIFIERS.rstrip() + QUANTITIES),
)
def test_figures_versions_identifiers_and_code_stay(language, text):
    assert masked(text, language) == (text, None, {})


ADDRESSES = """
    emails «jane@corp.example».Thanks for reading
    emails «jane@corp.com».thanks, «jo@corp.co.uk».In short, «jo@corp.com».Bye.Now
    emails «jane@corp.com»Thanks, «jo@corp.org»or «JO@CORP.COM». «Jo.Ng@Corp.Co.Uk»
    emails «jo@firma.de».Grüße und «jo@société.fr».Téléphone, «jo@uni-bonn.de»-Adresse
    emails пишите«ivan@mail.ru».Спасибо или «ivan@mail.ru»или «иван@почта.рф».Ждём
    emails more...«jo@x.com»(Jo), «a@b.co», «12345@163.com» and <«jo@studio.photography»>
    emails «jo@cs.ox.ac.uk»[1], «jo@ab.de»(work), E-mail.«jo@corp.com»
    emails open 13:00-14:00«shop@corp.com»
    emails maila mig på«info@firma.se»
    emails E-mail: «jo@gmail.con» or «jo.smith@firm.plumbing».Thanks
    emails «jo@corp.com»:hunter2 and mailto:«jo@corp.io»?subject=Hi and «jo@corp.fr»(bureau)
    ip_addresses «93.184.216.134» - - [10/Oct/2020:13:55:36] "GET / HTTP/1.1" Chrome/120.0.0.0
    ip_addresses Failed password for root from «45.9.20.12» port 22
    ip_addresses The attack came from «61.17.8.203», then «185.220.101.34» and «81.202.169.142».
    ip_addresses We saw «52.0.14.116», «23.20.5.14» and Google «142.250.0.100»
    ip_addresses DNS: «8.8.8.8», «8.8.4.4» and «1.1.1.1»
    ip_addresses ssh root@«5.9.12.33», then open http://«13.0.0.7»/ or «23.1.2.3»:8080
    ip_addresses Blocked «45.12.203.7». Benutzer «84.12.5.133», server «23.4.5.6»
    ip_addresses Version 1.2.3.4 runs at «104.26.10.78»; see /ip/«45.3.2.77» and host-«91.198.174.192»
    ip_addresses 服务器IP为«47.9.12.3»，IP-адрес «5.8.10.202»
"""


@pytest.mark.parametrize(("kind", "marked"), cases(ADDRESSES))
def test_only_the_address_goes(kind, marked):
    pieces = marked.replace("»", "«").split("«")
    expected = (EMAIL if kind == "emails" else IPV4).join(pieces[::2])
    assert masked("".join(pieces)) == (expected, None, {kind: marked.count("«")})


def test_an_address_of_version_6_goes_beside_a_slice():
    assert masked("a[2000::2] from 2a00:1450::200e")[0] == f"a[2000::2] from {IPV6}"


PHONES = """
    eng Call us on «2125550187» or, for 23456789 units, call «415 867 5309»
    eng Cell: «212 555 0187», mobile no. «71234567»
    fra Tél. «06 12 23 34 45», appelez le «06 12 23 34 46»
    deu Stadtwerke «03641-93456», PLZ 01067-01328
    spa Mi teléfono es «639 986 436» y el de contacto de casa, «912 345 678».
    eng Give them a call at «262-9181».
    cmn Tel: «4006123456» 1193456789
    por «+55 1 1 9 8 7 6 5 – 4 3 2 1»
    cmn 电话 :«03-3900123» 介绍 : 3220123_1.jpg
    pol Zadzwoń pod «601 234 567»
    rus 8 045 311 447 человек, звоните «8 912 345 67 89»
    cmn 总人口为13912345678，请联系«13812345678»
    hin रमेश «9812345670» पर
"""


@pytest.mark.parametrize(("language", "marked"), cases(PHONES))
def test_a_phone_number_goes_beside_figures(language, marked):
    pieces = marked.replace("»", "«").split("«")
    assert masked("".join(pieces), language)[0] == PHONE.join(pieces[::2])
