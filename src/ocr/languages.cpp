#include "ocr/languages.hpp"

#include <algorithm>
#include <cctype>

#include "base/fail.hpp"

namespace octavo {
namespace {

struct Language {
  std::string_view tesseract;
  std::string_view iso;  ///< ISO 639-1.
  std::string_view name;
};

// clang-format off
constexpr Language kLanguages[] = {
    {"afr", "af", "Afrikaans"},     {"amh", "am", "Amharic"},       {"ara", "ar", "Arabic"},
    {"asm", "as", "Assamese"},      {"aze", "az", "Azerbaijani"},   {"bel", "be", "Belarusian"},
    {"ben", "bn", "Bengali"},       {"bod", "bo", "Tibetan"},       {"bos", "bs", "Bosnian"},
    {"bre", "br", "Breton"},        {"bul", "bg", "Bulgarian"},     {"cat", "ca", "Catalan"},
    {"ces", "cs", "Czech"},         {"chi_sim", "zh", "Chinese"},   {"cos", "co", "Corsican"},
    {"cym", "cy", "Welsh"},         {"dan", "da", "Danish"},        {"deu", "de", "German"},
    {"div", "dv", "Dhivehi"},       {"dzo", "dz", "Dzongkha"},      {"ell", "el", "Greek"},
    {"eng", "en", "English"},       {"epo", "eo", "Esperanto"},     {"est", "et", "Estonian"},
    {"eus", "eu", "Basque"},        {"fao", "fo", "Faroese"},       {"fas", "fa", "Persian"},
    {"fil", "tl", "Tagalog"},       {"fin", "fi", "Finnish"},       {"fra", "fr", "French"},
    {"fry", "fy", "Western Frisian"}, {"gla", "gd", "Scottish Gaelic"}, {"gle", "ga", "Irish"},
    {"glg", "gl", "Galician"},      {"guj", "gu", "Gujarati"},      {"hat", "ht", "Haitian"},
    {"heb", "he", "Hebrew"},        {"hin", "hi", "Hindi"},         {"hrv", "hr", "Croatian"},
    {"hun", "hu", "Hungarian"},     {"hye", "hy", "Armenian"},      {"iku", "iu", "Inuktitut"},
    {"ind", "id", "Indonesian"},    {"isl", "is", "Icelandic"},     {"ita", "it", "Italian"},
    {"jav", "jv", "Javanese"},      {"jpn", "ja", "Japanese"},      {"kan", "kn", "Kannada"},
    {"kat", "ka", "Georgian"},      {"kaz", "kk", "Kazakh"},        {"khm", "km", "Khmer"},
    {"kir", "ky", "Kyrgyz"},        {"kmr", "ku", "Kurdish"},       {"kor", "ko", "Korean"},
    {"lao", "lo", "Lao"},           {"lat", "la", "Latin"},         {"lav", "lv", "Latvian"},
    {"lit", "lt", "Lithuanian"},    {"ltz", "lb", "Luxembourgish"}, {"mal", "ml", "Malayalam"},
    {"mar", "mr", "Marathi"},       {"mkd", "mk", "Macedonian"},    {"mlt", "mt", "Maltese"},
    {"mon", "mn", "Mongolian"},     {"mri", "mi", "Maori"},         {"msa", "ms", "Malay"},
    {"mya", "my", "Burmese"},       {"nep", "ne", "Nepali"},        {"nld", "nl", "Dutch"},
    {"nor", "no", "Norwegian"},     {"oci", "oc", "Occitan"},       {"ori", "or", "Oriya"},
    {"pan", "pa", "Punjabi"},       {"pol", "pl", "Polish"},        {"por", "pt", "Portuguese"},
    {"pus", "ps", "Pashto"},        {"que", "qu", "Quechua"},       {"ron", "ro", "Romanian"},
    {"rus", "ru", "Russian"},       {"san", "sa", "Sanskrit"},      {"sin", "si", "Sinhala"},
    {"slk", "sk", "Slovak"},        {"slv", "sl", "Slovenian"},     {"snd", "sd", "Sindhi"},
    {"spa", "es", "Spanish"},       {"sqi", "sq", "Albanian"},      {"srp", "sr", "Serbian"},
    {"sun", "su", "Sundanese"},     {"swa", "sw", "Swahili"},       {"swe", "sv", "Swedish"},
    {"tam", "ta", "Tamil"},         {"tat", "tt", "Tatar"},         {"tel", "te", "Telugu"},
    {"tgk", "tg", "Tajik"},         {"tha", "th", "Thai"},          {"tir", "ti", "Tigrinya"},
    {"ton", "to", "Tongan"},        {"tur", "tr", "Turkish"},       {"uig", "ug", "Uyghur"},
    {"ukr", "uk", "Ukrainian"},     {"urd", "ur", "Urdu"},          {"uzb", "uz", "Uzbek"},
    {"vie", "vi", "Vietnamese"},    {"yid", "yi", "Yiddish"},       {"yor", "yo", "Yoruba"},
};
// clang-format on

bool same_letters(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string tesseract_code(std::string_view spelling) {
  for (const auto& [tesseract, iso, name] : kLanguages) {
    if (same_letters(spelling, tesseract) || same_letters(spelling, iso) ||
        same_letters(spelling, name)) {
      return std::string(tesseract);
    }
  }
  const auto in_file_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '/';
  };
  if (spelling.size() < 3 || !std::ranges::all_of(spelling, in_file_name)) {
    fail(R"("{}" is no language. Write one as "fra", "fr" or "French".)", spelling);
  }
  return std::string(spelling);
}

}  // namespace

std::vector<std::string> tesseract_languages(const std::vector<std::string>& spellings) {
  std::vector<std::string> codes;
  for (const std::string_view joined : spellings) {
    for (std::size_t start = 0; start <= joined.size();) {
      const std::size_t end = std::min(joined.find('+', start), joined.size());
      const std::string code = tesseract_code(joined.substr(start, end - start));
      if (std::ranges::count(codes, code) == 0) codes.push_back(code);
      start = end + 1;
    }
  }
  return codes;
}

std::vector<std::string> iso_languages(const std::vector<std::string>& spellings) {
  std::vector<std::string> codes = tesseract_languages(spellings);
  for (std::string& code : codes) {
    const auto* known = std::ranges::find(kLanguages, code, &Language::tesseract);
    if (known != std::end(kLanguages)) code = known->iso;
  }
  return codes;
}

}  // namespace octavo
