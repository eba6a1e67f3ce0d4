//===- CodeObject.cpp - A linked AMDGPU ELF and its kernels ---------------===//

#include "Loader/CodeObject.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace sparselt::sim;
using namespace llvm;

using ElfFile = object::ELF64LEFile;
using Symbols = StringMap<ElfFile::Elf_Sym>;

/// Sizes beyond these come from corrupt headers.
static constexpr uint64_t maxImageBytes = 1 << 28;
static constexpr uint64_t maxKernargBytes = 1 << 16;

/// Whether the process has mapped all of these bytes.
static bool isMapped(const void *begin, uint64_t size) {
  uintptr_t address = reinterpret_cast<uintptr_t>(begin);
  uintptr_t page = alignDown(address, getpagesize());
  return msync(reinterpret_cast<void *>(page), address - page + size,
               MS_ASYNC) == 0;
}

/// Copies the file, which linkers end with the section headers. The copy also
/// has the alignment that the ELF reader needs.
static Expected<std::string> copyFile(const void *file, uint64_t maxBytes) {
  const char *bytes = static_cast<const char *>(file);
  ELF::Elf64_Ehdr header;
  if (maxBytes < sizeof(header) || std::strncmp(bytes, ELF::ElfMagic, 4) != 0 ||
      !isMapped(file, sizeof(header)))
    return createStringError("not an ELF file");
  std::memcpy(&header, file, sizeof(header));
  if (header.getFileClass() != ELF::ELFCLASS64 ||
      header.e_machine != ELF::EM_AMDGPU ||
      header.e_ident[ELF::EI_OSABI] != ELF::ELFOSABI_AMDGPU_HSA)
    return createStringError("not an amdgcn-amd-amdhsa code object");
  if (header.e_type != ELF::ET_DYN)
    return createStringError("not a shared object; link with ld.lld -shared");
  uint64_t size = header.e_shoff + header.e_shnum * sizeof(ELF::Elf64_Shdr);
  if (header.e_shoff > maxImageBytes || size > maxBytes ||
      !isMapped(file, size))
    return createStringError("the section headers lie outside the file");
  return std::string(bytes, size);
}

static Error loadSegments(const ElfFile &elf, std::vector<uint8_t> &image) {
  auto segments = elf.program_headers();
  if (!segments)
    return segments.takeError();
  for (const ElfFile::Elf_Phdr &segment : *segments) {
    if (segment.p_type != ELF::PT_LOAD)
      continue;
    auto contents = elf.getSegmentContents(segment);
    if (!contents)
      return contents.takeError();
    if (segment.p_vaddr > maxImageBytes || segment.p_memsz > maxImageBytes ||
        segment.p_filesz > segment.p_memsz)
      return createStringError("a segment has an impossible size or address");
    image.resize(
        std::max<size_t>(image.size(), segment.p_vaddr + segment.p_memsz));
    llvm::copy(*contents, image.begin() + segment.p_vaddr);
  }
  return Error::success();
}

static Error readSymbols(const ElfFile &elf, const ElfFile::Elf_Shdr &section,
                         Symbols &symbols) {
  auto names = elf.getStringTableForSymtab(section);
  if (!names)
    return names.takeError();
  auto entries = elf.symbols(&section);
  if (!entries)
    return entries.takeError();
  for (const ElfFile::Elf_Sym &symbol : *entries) {
    auto name = symbol.getName(*names);
    if (!name)
      return name.takeError();
    symbols[*name] = symbol;
  }
  return Error::success();
}

static Error readMetadata(const ElfFile &elf, const ElfFile::Elf_Shdr &section,
                          StringRef &metadata) {
  if (section.sh_addralign != 4)
    return createStringError("a note section is not aligned to 4 bytes");
  if (auto contents = elf.getSectionContents(section); !contents)
    return contents.takeError();
  Error error = Error::success();
  for (const ElfFile::Elf_Note &note : elf.notes(section, error))
    if (note.getName() == "AMDGPU" && note.getType() == ELF::NT_AMDGPU_METADATA)
      metadata = note.getDescAsStringRef(4);
  return error;
}

static Error readSections(const ElfFile &elf, Symbols &symbols,
                          StringRef &metadata) {
  auto sections = elf.sections();
  if (!sections)
    return sections.takeError();
  for (const ElfFile::Elf_Shdr &section : *sections) {
    if (section.sh_type == ELF::SHT_RELA)
      return createStringError("dynamic relocations are not supported");
    if (section.sh_type == ELF::SHT_DYNSYM)
      if (Error error = readSymbols(elf, section, symbols))
        return error;
    if (section.sh_type == ELF::SHT_NOTE)
      if (Error error = readMetadata(elf, section, metadata))
        return error;
  }
  return Error::success();
}

/// The document model cannot order keys that are maps or arrays, and crashes on
/// them, so the metadata is walked once beforehand.
static bool isWellFormed(msgpack::Reader &reader, bool isKey = false,
                         unsigned depth = 0) {
  msgpack::Object object;
  if (depth > 16 || !expectedToOptional(reader.read(object)).value_or(false))
    return false;
  if (isKey)
    return object.Kind == msgpack::Type::String;
  bool isMap = object.Kind == msgpack::Type::Map;
  if (!isMap && object.Kind != msgpack::Type::Array)
    return true;
  for (size_t i = 0; i < object.Length; ++i)
    if ((isMap && !isWellFormed(reader, true)) ||
        !isWellFormed(reader, false, depth + 1))
      return false;
  return true;
}

/// The member `key` of a map, if it has the type `kind`.
static std::optional<msgpack::DocNode>
member(msgpack::DocNode node, StringRef key, msgpack::Type kind) {
  if (node.isEmpty() || !node.isMap())
    return std::nullopt;
  auto found = node.getMap().find(key);
  if (found == node.getMap().end() || found->second.getKind() != kind)
    return std::nullopt;
  return found->second;
}

static uint32_t number(msgpack::DocNode node, StringRef key) {
  auto value = member(node, key, msgpack::Type::UInt);
  return value ? value->getUInt() : 0;
}

static StringRef text(msgpack::DocNode node, StringRef key) {
  auto value = member(node, key, msgpack::Type::String);
  return value ? value->getString() : "";
}

static void readDescriptor(const amdhsa::kernel_descriptor_t &descriptor,
                           bool isCdna, Kernel &kernel) {
  auto field = [](uint32_t word, unsigned high, unsigned low) {
    return word >> low & maskTrailingOnes<uint32_t>(high - low + 1);
  };
  uint32_t rsrc1 = descriptor.compute_pgm_rsrc1;
  uint32_t rsrc2 = descriptor.compute_pgm_rsrc2;
  kernel.ldsBytes = descriptor.group_segment_fixed_size;
  kernel.scratchBytes = descriptor.private_segment_fixed_size;
  kernel.waveSize = field(descriptor.kernel_code_properties, 10, 10) ? 32 : 64;

  unsigned registers = 8 * (field(rsrc1, 5, 0) + 1);
  unsigned firstAgpr =
      isCdna ? 4 * (field(descriptor.compute_pgm_rsrc3, 5, 0) + 1) : registers;
  kernel.allocatedVgprs = std::min(firstAgpr, registers);
  kernel.allocatedAgprs = registers - kernel.allocatedVgprs;
  kernel.allocatedSgprs = isCdna ? 8 * (field(rsrc1, 9, 6) + 1) : 106;
  kernel.floatMode = field(rsrc1, 19, 12);
  kernel.clampsHalfOverflow = field(rsrc1, 26, 26);

  kernel.userSgprMask = field(descriptor.kernel_code_properties, 6, 0);
  kernel.userSgprCount = field(rsrc2, 5, 1);
  kernel.preloadDwords = field(descriptor.kernarg_preload, 6, 0);
  kernel.preloadOffsetDwords = field(descriptor.kernarg_preload, 15, 7);
  for (unsigned axis = 0; axis < 3; ++axis)
    kernel.wantsWorkgroupId[axis] = field(rsrc2, 7 + axis, 7 + axis);
  kernel.workItemIdDimensions = std::min(field(rsrc2, 12, 11) + 1, 3U);
}

static Expected<Kernel> readKernel(msgpack::DocNode node,
                                   const Symbols &symbols,
                                   std::span<const uint8_t> image,
                                   bool isCdna) {
  Kernel kernel;
  kernel.name = text(node, ".name");
  auto invalid = [&](const Twine &problem) {
    return createStringError("kernel '" + kernel.name + "' " + problem);
  };
  auto fits = [&](uint64_t address, uint64_t size) {
    return address <= image.size() && size <= image.size() - address;
  };

  StringRef descriptorName = text(node, ".symbol");
  auto symbol = symbols.find(descriptorName);
  amdhsa::kernel_descriptor_t descriptor;
  if (symbol == symbols.end() ||
      !fits(symbol->second.st_value, sizeof(descriptor)))
    return invalid("has no descriptor");
  std::memcpy(&descriptor, &image[symbol->second.st_value], sizeof(descriptor));
  readDescriptor(descriptor, isCdna, kernel);

  kernel.entry =
      symbol->second.st_value + descriptor.kernel_code_entry_byte_offset;
  descriptorName.consume_back(".kd");
  auto function = symbols.find(descriptorName);
  if (function == symbols.end() || function->second.st_value != kernel.entry ||
      function->second.st_size == 0 ||
      !fits(kernel.entry, function->second.st_size))
    return invalid("has no function symbol with a size at its entry point");
  kernel.code = image.subspan(kernel.entry, function->second.st_size);

  kernel.kernargBytes = number(node, ".kernarg_segment_size");
  kernel.maxWorkgroupSize = number(node, ".max_flat_workgroup_size");
  kernel.usedSgprs = number(node, ".sgpr_count");
  // With AGPRs in use, the metadata's VGPR count covers both kinds.
  kernel.usedAgprs = number(node, ".agpr_count");
  kernel.usedVgprs = std::max(number(node, ".vgpr_count"), kernel.usedAgprs) -
                     kernel.usedAgprs;
  unsigned preloadEnd = 4 * (kernel.preloadOffsetDwords + kernel.preloadDwords);
  if (kernel.kernargBytes > maxKernargBytes ||
      kernel.preloadDwords > kernel.userSgprCount ||
      preloadEnd > alignTo(kernel.kernargBytes, 4))
    return invalid("has an impossible argument segment");

  if (auto arguments = member(node, ".args", msgpack::Type::Array))
    for (msgpack::DocNode entry : arguments->getArray()) {
      KernelArgument argument{text(entry, ".value_kind").str(),
                              number(entry, ".offset"), number(entry, ".size")};
      if (uint64_t(argument.offset) + argument.size > kernel.kernargBytes)
        return invalid("has an argument outside its argument segment");
      kernel.arguments.push_back(std::move(argument));
    }
  return kernel;
}

Expected<CodeObject> CodeObject::load(const void *file, uint64_t maxBytes) {
  Expected<std::string> bytes = copyFile(file, maxBytes);
  if (!bytes)
    return bytes.takeError();
  Expected<ElfFile> elf = ElfFile::create(*bytes);
  if (!elf)
    return elf.takeError();

  CodeObject object;
  object.elfMachine = elf->getHeader().e_flags & ELF::EF_AMDGPU_MACH;
  Symbols symbols;
  StringRef metadata;
  if (Error error = loadSegments(*elf, object.image))
    return error;
  if (Error error = readSections(*elf, symbols, metadata))
    return error;

  msgpack::Reader reader(metadata);
  msgpack::Document document;
  if (!isWellFormed(reader) || !document.readFromBlob(metadata, false))
    return createStringError("the metadata note is missing or malformed");
  auto kernels =
      member(document.getRoot(), "amdhsa.kernels", msgpack::Type::Array);
  if (!kernels)
    return createStringError("the metadata lists no kernels");

  bool isCdna = object.elfMachine == ELF::EF_AMDGPU_MACH_AMDGCN_GFX942 ||
                object.elfMachine == ELF::EF_AMDGPU_MACH_AMDGCN_GFX950;
  for (msgpack::DocNode node : kernels->getArray()) {
    Expected<Kernel> kernel = readKernel(node, symbols, object.image, isCdna);
    if (!kernel)
      return kernel.takeError();
    object.kernels.push_back(std::move(*kernel));
  }
  return object;
}
