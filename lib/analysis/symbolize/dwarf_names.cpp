#include "analysis/symbolize/dwarf_names.h"

#include <dwarf.h>

#include <filesystem>

#include "elf/demangle.h"

namespace sampler {
namespace {

// A copy refers to its origin, and that to its declaration. Longer chains are loops.
constexpr int kMostReferences = 16;

const char* TextAttribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
}

Dwarf_Die DeclarationOf(Dwarf_Die die) {
  for (int step = 0; step < kMostReferences; ++step) {
    Dwarf_Attribute attribute;
    Dwarf_Die target;
    if (dwarf_attr(&die, DW_AT_abstract_origin, &attribute) == nullptr &&
        dwarf_attr(&die, DW_AT_specification, &attribute) == nullptr) {
      break;
    }
    if (dwarf_formref_die(&attribute, &target) == nullptr) break;
    die = target;
  }
  return die;
}

// The child of `scope` that is or holds `target`: the last one that doesn't start after it.
bool FindChildHolding(Dwarf_Die& scope, const Dwarf_Die& target, Dwarf_Die& child) {
  if (dwarf_child(&scope, &child) != 0) return false;
  for (Dwarf_Die next; dwarf_siblingof(&child, &next) == 0 && next.addr <= target.addr;) {
    child = next;
  }
  return true;
}

// "ns::Class::". GCC gives no mangled name to a function that is local to its unit.
std::string ScopesAround(Dwarf_Die& declaration) {
  std::string scopes;
  Dwarf_Die scope;
  if (dwarf_diecu(&declaration, &scope, nullptr, nullptr) == nullptr) return scopes;
  for (Dwarf_Die child; FindChildHolding(scope, declaration, child); scope = child) {
    if (child.addr == declaration.addr) break;
    const int tag = dwarf_tag(&child);
    if (const char* name = dwarf_diename(&child)) {
      scopes.append(name).append("::");
    } else if (tag == DW_TAG_namespace) {
      scopes += "(anonymous namespace)::";
    } else if (tag != DW_TAG_lexical_block) {
      scopes += "{unnamed type}::";
    }
  }
  return scopes;
}

DeclaredFunction NameFunction(Dwarf_Die& die, Dwarf_Die& declaration) {
  const char* symbol = TextAttribute(die, DW_AT_linkage_name);
  if (symbol == nullptr) symbol = TextAttribute(die, DW_AT_MIPS_linkage_name);
  if (symbol != nullptr) {
    std::string name = elf::Demangle(symbol);
    if (name != symbol) return {.name = std::move(name), .symbol = symbol};
  }
  const char* name = TextAttribute(die, DW_AT_name);
  if (name == nullptr) return {.name = symbol == nullptr ? "[unnamed]" : symbol};
  return {.name = ScopesAround(declaration) + name};
}

}  // namespace

const DeclaredFunction& DwarfNames::FunctionOf(Dwarf_Die die) {
  Dwarf_Die declaration = DeclarationOf(die);
  const auto [entry, is_new] = functions_.try_emplace(declaration.addr);
  if (is_new) entry->second = NameFunction(die, declaration);
  return entry->second;
}

const std::string* DwarfNames::PathOf(Dwarf_Die& unit, const char* name) {
  if (name == nullptr) return nullptr;
  const auto [entry, is_new] = paths_.try_emplace({unit.addr, name});
  if (!is_new) return &entry->second;

  std::filesystem::path path(name);
  const char* build_dir = TextAttribute(unit, DW_AT_comp_dir);
  // libdw has put the build folder in front of some names already.
  if (build_dir != nullptr && !path.native().starts_with(std::string(build_dir) + "/")) {
    path = build_dir / path;
  }
  // Behind a symbolic link, as in Clang's "/bin/../lib/gcc/../../include", ".." leads elsewhere.
  if (path.is_absolute() && path.native().find("/../") != std::string::npos) {
    std::error_code missing;
    const std::filesystem::path real = std::filesystem::canonical(path, missing);
    if (!missing) path = real;
  }
  entry->second = path.lexically_normal();
  return &entry->second;
}

}  // namespace sampler
