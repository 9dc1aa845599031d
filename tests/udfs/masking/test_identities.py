import random
import re
from importlib import import_module

import pytest

from fineduck.udfs.masking.identities import IDENTITY
from fineduck.udfs.masking.identity_schemes import SCHEMES
from tests.udfs.masking.support import cases, masked

# A scheme's module, and a text in which # is any digit and ? any digit or capital.
NAMED = """
    ar.cuit CUIL «20-########-#»
    at.vnr SV-Nummer: «1### 010180»
    au.tfn Her tax file number is «### ### ###».
    az.voen VÖEN: «14#######2»
    be.eid eID «592-#######-##»
    be.ssn Rijksregisternummer «85.07.30-###.##»
    bg.egn с ЕГН «750316####»
    bg.pnf ЛНЧ «7#########»
    br.cpf inscrito no CPF sob o nº «###.###.###-##», residente
    by.unp УНП «MA#######»
    ca.bc_phn PHN «9### ### ###»
    ca.sin SIN: «1##-###-###»
    ch.ssn AHV-Nr. «756.####.####.##»
    cl.rut RUT «12.###.###-#»
    cn.ric 身份证号码：«11010519491231###X»，男
    cz.rc rodné číslo «710319/####»
    de.idnr Steuer-ID «36 574 2## ###»
    do.cedula cédula «001-#######-#»
    ec.ci cédula de identidad «171######-#»
    ec.ruc RUC «171#######001»
    ee.ik isikukood «3680528####»
    es.dni con DNI «########-Z» y domicilio
    es.nie NIE: «X-#######-L»
    es.nif NIF «K#######L»
    fi.hetu Henkilötunnus «131052-###T»
    fi.hetu henkilötunnuksella «010105A###K»
    fr.nif numéro fiscal «30 23 ### ### ###»
    fr.nir numéro de sécurité sociale : «2 95 10 75 ### ### ##»
    fr.nir NIR «1 84 07 2A ### ### ##»
    gb.nhs NHS number «943 ### ####»
    gb.upn UPN «B8012########»
    gh.tin TIN «P00########»
    gr.amka ΑΜΚΑ «010130#####»
    ie.pps PPS No. «#######T»
    il.idnr ת"ז «03#######»
    in_.aadhaar आधार संख्या «2### #### ####» है
    in_.epic Voter ID «WKH#######»
    in_.vid VID «9### #### #### ####»
    is_.kennitala kt. «120174-###9»
    it.codicefiscale Codice Fiscale: «RSSMRA85T10A###S»
    it.codicefiscale C.F. «RSS MRA 85T10 A###S»
    jp.in_ マイナンバーは«#### #### ####»です
    kr.rrn 주민등록번호 «971013-1######»
    lt.asmens asmens kodas «3330924####»
    lv.pvn personas kods «161175-1####»
    mu.nid NIC «A120580######?»
    mx.curp CURP «BOXW310820HNERXN0#»
    mx.rfc RFC: «GODE561231GR?»
    mz.nuit NUIT «1########»
    nl.bsn Mijn BSN is «1###.##.###».
    nl.onderwijsnummer onderwijsnummer «10#######»
    no.fodselsnummer fødselsnummer «151086 #####»
    pe.cui DNI «1#######-#»
    pe.ruc RUC «10#########»
    pl.pesel nr PESEL «440514#####»
    pt.cc Cartão de Cidadão «######## # ZZ#»
    pt.nif contribuinte n.º «2## ### ###»
    py.ruc RUC «3######-#»
    ro.cnp CNP «163061512####»
    ru.inn ИП Иванов, ИНН «5001########»
    se.personnummer personnummer «19880320-####»
    se.personnummer Personnr: «120320+####»
    si.emso JMBG «0101006500###»
    th.pin เลขบัตรประชาชน«3-1006-#####-##-#»ครับ
    tr.tckimlik T.C. KİMLİK NO: «1##########»
    ua.rntrc РНОКПП «175#######»
    ve.rif RIF «V-1#######-#»
    za.idnr ID number «750330####08#»
    za.tin tax reference number «0#########»
    br.cpf «###.###.###-##» is my CPF.
"""


def invented(module, spelling, is_valid=True):
    chance = random.Random(0)
    options = {"validate_check_digits": True} if module == "mx.rfc" else {}
    check = import_module(f"stdnum.{module}").is_valid
    for _ in range(10_000):
        number = re.sub(
            "[#?]",
            lambda found: chance.choice("0123456789" + "ABCDEF" * (found[0] == "?")),
            spelling,
        )
        if (check(number, **options) or check(re.sub("[ .-]", "", number), **options)) == is_valid:
            return number
    raise AssertionError(f"no such number is spelt {spelling}")


def test_every_scheme_has_a_case():
    assert {module for module, _ in cases(NAMED)} == {scheme.module for scheme in SCHEMES}


@pytest.mark.parametrize(("module", "marked"), cases(NAMED))
def test_a_number_goes_only_with_its_name_and_its_checksum(module, marked):
    before, spelling, after = re.split("[«»]", marked)
    good, bad = invented(module, spelling), invented(module, spelling, is_valid=False)
    assert masked(before + good + after) == (
        before + IDENTITY + after,
        None,
        {"identity_numbers": 1},
    )
    assert masked(before + bad + after)[2] == {}
    assert "identity_numbers" not in masked(f"Here is {good}.")[2]


@pytest.mark.parametrize(
    ("module", "marked"),
    cases(
        """
        ru.inn ООО «Ромашка», ИНН |77########|
        pt.nif NIF |5########|
        es.nif NIF |B########|
        it.codicefiscale Codice Fiscale |0######001#|
        ar.cuit CUIT |30-########-#|
        cl.rut RUT |76.###.###-#|
        is_.kennitala kt. |450401-###0|
        pe.ruc RUC |20#########|
        th.tin เลขประจำตัวผู้เสียภาษี |01055########|
        """
    ),
)
def test_a_company_s_number_stays(module, marked):
    before, spelling, _ = marked.split("|")
    assert masked(before + invented(module, spelling))[2] == {}


def test_digits_of_any_script_and_a_list_are_read():
    number = invented("in_.aadhaar", "2### #### ####")
    own = number.translate({ord("0") + digit: ord("०") + digit for digit in range(10)})
    text = "Aadhaar: " + ", ".join([own, number] * 10)
    assert masked(text, "hin_Deva")[0] == "Aadhaar: " + ", ".join([IDENTITY] * 20)


def test_a_common_word_names_no_number():
    number = invented("ca.sin", "1########")
    assert masked(f"una deuda sin pagar de {number}", "spa_Latn")[2] == {}
