//===- Program.cpp - Loaded code and its launch description ---------------===//

#include "Driver/Program.h"

#include <algorithm>

using namespace sparselt;

static constexpr uintptr_t kAlignment = LaunchDescription::kWorkspaceAlignment;

LaunchDescription sparselt::readLaunchDescription(std::string_view text) {
  std::optional<LaunchDescription> description = parseLaunchDescription(text);
  if (!description)
    fail(SPARSELT_COMPILER_ERROR,
         "the launch description is malformed, or of another version");
  return std::move(*description);
}

Program::Program(Driver &driver, std::string code,
                 LaunchDescription description)
    : driver(driver), code(std::move(code)),
      description(std::move(description)) {
  findFunctions(driver.loadModule(this->code));
}

Program::Program(Driver &driver, Driver::Module module,
                 LaunchDescription description)
    : driver(driver), description(std::move(description)) {
  findFunctions(module);
}

void Program::findFunctions(Driver::Module module) {
  const std::vector<Launch> &launches = description.launches;
  if (description.getNumSlots() > kMaxSlots ||
      std::ranges::any_of(launches, [](const Launch &launch) {
        return launch.arguments.size() > kMaxArguments;
      }))
    fail(SPARSELT_UNSUPPORTED, "the launch description is too large");

  for (const Launch &launch : launches) {
    functions.push_back(driver.getFunction(module, launch));
    if (launch.persistent && functions.back().residentWorkgroups == 0)
      fail(SPARSELT_UNSUPPORTED, "the device cannot hold a workgroup of %s",
           launch.kernel.c_str());
  }
}

std::span<const int64_t> Program::evaluate(std::span<const int64_t> inputs,
                                           const void *workspace,
                                           Slots &slots) const {
  if (inputs.size() != description.numInputs)
    fail(SPARSELT_INTERNAL_ERROR, "the kernel takes %u inputs, but got %zu",
         description.numInputs, inputs.size());
  std::span<int64_t> used(slots.data(), description.getNumSlots());
  std::ranges::copy(inputs, used.begin());
  description.evaluate(used, workspace);
  return used;
}

size_t Program::getWorkspaceBytes(std::span<const int64_t> inputs) const {
  Slots slots;
  size_t bytes = evaluate(inputs, nullptr, slots)[description.workspaceBytes];
  return bytes ? bytes + kAlignment : 0;
}

void Program::run(std::span<const int64_t> inputs, void *workspace,
                  size_t workspaceBytes, Driver::Stream stream) const {
  auto address = reinterpret_cast<uintptr_t>(workspace);
  size_t padding = -address % kAlignment;
  Slots storage;
  std::span<const int64_t> slots =
      evaluate(inputs, reinterpret_cast<void *>(address + padding), storage);

  if (size_t needed = slots[description.workspaceBytes]) {
    if (!workspace)
      workspaceBytes = 0;
    else if (workspaceBytes == SPARSELT_REST_OF_ALLOCATION)
      workspaceBytes = driver.getBytesLeft(workspace).value_or(workspaceBytes);
    if (workspaceBytes < needed + padding)
      fail(SPARSELT_INVALID_ARGUMENT,
           "the workspace must have %zu bytes, but has %zu",
           needed + kAlignment, workspaceBytes);
  }

  for (size_t i = 0; i < functions.size(); ++i) {
    const Launch &launch = description.launches[i];
    Driver::Grid grid;
    for (int axis = 0; axis < 3; ++axis) {
      int64_t size = slots[launch.grid[axis]];
      if (axis == 0 && launch.persistent)
        size = std::min(size, functions[i].residentWorkgroups);
      if (size > INT32_MAX)
        fail(SPARSELT_UNSUPPORTED, "the problem needs 2^31 workgroups or more");
      grid[axis] = size;
    }
    if (grid[0] && grid[1] && grid[2])
      driver.launch(functions[i], launch, grid, slots, stream);
  }
}
