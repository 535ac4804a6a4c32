#include <algorithm>

#include "text/patterns/scan.hpp"
#include "text/phrases.hpp"

namespace octavo::patterns {
namespace {

// A name after a question mark is as often something else, so counts only after a label.
constexpr std::string_view kEnglish =
    "Afghanistan,Albania,Algeria,Andorra,Angola,Antigua and Barbuda,Argentina,Armenia,Australia,"
    "Austria,Azerbaijan,Bahamas,Bahrain,Bangladesh,Barbados,Belarus,Belgium,Belize,Benin,Bhutan,"
    "Bolivia,Bosnia and Herzegovina,Botswana,Brazil,Brunei,Bulgaria,Burkina Faso,Burundi,"
    "Cambodia,Cameroon,Canada,Cape Verde,Central African Republic,?Chad,Chile,China,Colombia,"
    "Comoros,Congo,Costa Rica,Côte d'Ivoire,Croatia,Cuba,Cyprus,Czech Republic,Czechia,Denmark,"
    "Djibouti,Dominica,Dominican Republic,Ecuador,Egypt,El Salvador,Equatorial Guinea,Eritrea,"
    "Estonia,Eswatini,Ethiopia,Fiji,Finland,France,Gabon,Gambia,?Georgia,Germany,Ghana,"
    "Great Britain,Greece,Greenland,Grenada,Guatemala,?Guinea,Guinea-Bissau,Guyana,Haiti,"
    "Honduras,Hong Kong,Hungary,Iceland,India,Indonesia,Iran,Iraq,Ireland,Israel,Italy,"
    "Ivory Coast,Jamaica,Japan,?Jordan,Kazakhstan,Kenya,Kiribati,Kosovo,Kuwait,Kyrgyzstan,Laos,"
    "Latvia,Lebanon,Lesotho,Liberia,Libya,Liechtenstein,Lithuania,Luxembourg,Madagascar,Malawi,"
    "Malaysia,Maldives,Mali,Malta,Marshall Islands,Mauritania,Mauritius,Mexico,Micronesia,"
    "Moldova,Monaco,Mongolia,Montenegro,Morocco,Mozambique,Myanmar,Namibia,Nauru,Nepal,"
    "Netherlands,New Zealand,Nicaragua,Niger,Nigeria,North Korea,North Macedonia,Norway,Oman,"
    "Pakistan,Palau,Palestine,Panama,Papua New Guinea,Paraguay,Peru,Philippines,Poland,Portugal,"
    "Puerto Rico,Qatar,Romania,Russia,Russian Federation,Rwanda,Saint Kitts and Nevis,"
    "Saint Lucia,Saint Vincent and the Grenadines,Samoa,San Marino,São Tomé and Príncipe,"
    "Saudi Arabia,Senegal,Serbia,Seychelles,Sierra Leone,Singapore,Slovakia,Slovenia,"
    "Solomon Islands,Somalia,South Africa,South Korea,South Sudan,Spain,Sri Lanka,Sudan,"
    "Suriname,Sweden,Switzerland,Syria,Taiwan,Tajikistan,Tanzania,Thailand,Timor-Leste,Togo,"
    "Tonga,Trinidad and Tobago,Tunisia,Turkey,Türkiye,Turkmenistan,Tuvalu,Uganda,Ukraine,"
    "United Arab Emirates,United Kingdom,United States,United States of America,Uruguay,"
    "Uzbekistan,Vanuatu,Vatican City,Venezuela,Vietnam,Yemen,Zambia,Zimbabwe,";
constexpr std::string_view kPolish =
    "Afganistan,Albania,Algieria,Andora,Angola,Arabia Saudyjska,Argentyna,Armenia,Australia,"
    "Austria,Azerbejdżan,Bahrajn,Bangladesz,Belgia,Białoruś,Boliwia,Bośnia i Hercegowina,"
    "Brazylia,Bułgaria,Chile,Chiny,Chorwacja,Cypr,Czarnogóra,Czechy,?Dania,Dominikana,Egipt,"
    "Ekwador,Estonia,Etiopia,Filipiny,Finlandia,Francja,Ghana,Grecja,Gruzja,Gwatemala,Hiszpania,"
    "Holandia,?Indie,Indonezja,Irak,Iran,Irlandia,Islandia,Izrael,Jamajka,Japonia,Jemen,"
    "Jordania,Kambodża,Kamerun,Kanada,?Katar,Kazachstan,Kenia,Kirgistan,Kolumbia,"
    "Korea Południowa,Korea Północna,Kosowo,Kostaryka,?Kuba,Kuwejt,Liban,Libia,Liechtenstein,"
    "Litwa,Luksemburg,Łotwa,Macedonia Północna,Madagaskar,Malezja,Malta,Maroko,Meksyk,Mołdawia,"
    "Monako,Mongolia,Nepal,Niderlandy,Niemcy,Nigeria,Norwegia,Nowa Zelandia,Pakistan,Panama,"
    "Paragwaj,Peru,Polska,Portugalia,Republika Południowej Afryki,Rosja,Rumunia,"
    "Rzeczpospolita Polska,Senegal,Serbia,Singapur,Słowacja,Słowenia,Stany Zjednoczone,Sudan,"
    "Syria,Szwajcaria,Szwecja,Tadżykistan,Tajlandia,Tajwan,Tanzania,Tunezja,Turcja,Turkmenistan,"
    "Uganda,Ukraina,Urugwaj,Uzbekistan,Watykan,Wenezuela,Węgry,Wielka Brytania,Wietnam,Włochy,"
    "Zjednoczone Emiraty Arabskie,";
// ISO 3166.
constexpr std::string_view kTwoLetters =
    "AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ "
    "BR BS BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM "
    "DO DZ EC EE EG EH ER ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS "
    "GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN "
    "KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ "
    "MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM "
    "PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV "
    "SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI "
    "VN VU WF WS YE YT ZA ZM ZW ";
constexpr std::string_view kThreeLetters =
    "ABW AFG AGO AIA ALA ALB AND ARE ARG ARM ASM ATA ATF ATG AUS AUT AZE BDI BEL BEN BES BFA "
    "BGD BGR BHR BHS BIH BLM BLR BLZ BMU BOL BRA BRB BRN BTN BVT BWA CAF CAN CCK CHE CHL CHN "
    "CIV CMR COD COG COK COL COM CPV CRI CUB CUW CXR CYM CYP CZE DEU DJI DMA DNK DOM DZA ECU "
    "EGY ERI ESH ESP EST ETH FIN FJI FLK FRA FRO FSM GAB GBR GEO GGY GHA GIB GIN GLP GMB GNB "
    "GNQ GRC GRD GRL GTM GUF GUM GUY HKG HMD HND HRV HTI HUN IDN IMN IND IOT IRL IRN IRQ ISL "
    "ISR ITA JAM JEY JOR JPN KAZ KEN KGZ KHM KIR KNA KOR KWT LAO LBN LBR LBY LCA LIE LKA LSO "
    "LTU LUX LVA MAC MAF MAR MCO MDA MDG MDV MEX MHL MKD MLI MLT MMR MNE MNG MNP MOZ MRT MSR "
    "MTQ MUS MWI MYS MYT NAM NCL NER NFK NGA NIC NIU NLD NOR NPL NRU NZL OMN PAK PAN PCN PER "
    "PHL PLW PNG POL PRI PRK PRT PRY PSE PYF QAT REU ROU RUS RWA SAU SDN SEN SGP SGS SHN SJM "
    "SLB SLE SLV SMR SOM SPM SRB SSD STP SUR SVK SVN SWE SWZ SXM SYC SYR TCA TCD TGO THA TJK "
    "TKL TKM TLS TON TTO TUN TUR TUV TWN TZA UGA UKR UMI URY USA UZB VAT VCT VEN VGB VIR VNM "
    "VUT WLF WSM YEM ZAF ZMB ZWE ";
constexpr std::string_view kAlsoWords =
    "AGO ALA AND ARE ARM BEN BRA CAN COD COG COL COM DOM EST FIN GAB GIN GUM GUY IRL JAM LIE MAC "
    "MAR NOR PAN PER PRY SOM SUR TON VAT ";

struct Names {
  explicit Names(std::string_view list) {
    for (std::size_t at = 0; at < list.size(); at = list.find(',', at) + 1) {
      const std::size_t phrase = phrases.add(list.substr(at, list.find(',', at) - at));
      ambiguous.resize(std::max(ambiguous.size(), phrase + 1), list[at] == '?');
    }
  }

  Phrases phrases;
  std::vector<bool> ambiguous;
};

}  // namespace

void find_countries(Scan& scan) {
  static const Regex label(
      R"((?i)\b(?:country(?: of \w+)?|nationality|citizenship|kraj|obywatelstwo|państwo)[\s:-]{1,4})");
  const std::vector<Regex::Match> labels = label.find_all(scan.text);
  const auto add = [&](std::size_t begin, std::size_t end, double labelled, double alone) {
    const bool follows_label = std::ranges::binary_search(labels, begin, {}, &Regex::Match::end);
    const double score = follows_label ? labelled : alone;
    if (score > 0) scan.add({{begin, end, "COUNTRY", score}}, scan.text);
  };

  static const Names english(kEnglish);
  static const Names polish(kPolish);
  for (const std::string& locale : scan.options.countryLocales) {
    const Names& names = locale == "pl" ? polish : english;
    for (const Phrases::Match& match : names.phrases.find(scan.text)) {
      add(match.begin, match.end, 0.9,
          match.lower_case || names.ambiguous[match.phrase] ? 0 : 0.75);
    }
  }
  static const Regex capitals(R"(\b[A-Z]{2,3}\b)");
  for (const auto [begin, end] : capitals.find_all(scan.text)) {
    const auto listed = [code = scan.text.substr(begin, end - begin) + ' '](std::string_view list) {
      return list.find(code) != std::string_view::npos;
    };
    if (end - begin == 2 && listed(kTwoLetters)) add(begin, end, 0.85, 0);
    if (end - begin == 3 && listed(kThreeLetters))
      add(begin, end, 0.9, listed(kAlsoWords) ? 0 : 0.6);
  }
}

}  // namespace octavo::patterns
