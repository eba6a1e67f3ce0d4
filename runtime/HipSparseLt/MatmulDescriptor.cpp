//===- MatmulDescriptor.cpp - Matmul descriptors --------------------------===//

#include "HipSparseLt/MatmulDescriptor.h"

#include "HipSparseLt/Library.h"

using namespace sparselt;
using namespace sparselt::dropin;

namespace {

struct MatmulDescriptor {
  static constexpr Tag kTag = makeTag('X');
  static constexpr const char *kInvalid =
      "the matmul descriptor is not initialised";

  /// References, since a batch count may change until the plan is made.
  const hipsparseLtMatDescriptor_t *a, *b, *c, *d;
  bool transposesA, transposesB;
  hipsparseLtComputetype_t computeType;
  Attributes attributes;
  bool hasGateDescriptor;

  Product resolve() const {
    Product product{.a = load<MatrixDescriptor>(a).getTransposed(transposesA),
                    .b = load<MatrixDescriptor>(b).getTransposed(transposesB),
                    .c = load<MatrixDescriptor>(c),
                    .d = load<MatrixDescriptor>(d),
                    .attributes = attributes};
    product.verify(computeType);
    return product;
  }
};

/// The gate's descriptor is stored after the state, with a tag of its own, so
/// that GetAttribute can hand out its address.
void *getGateSlot(const hipsparseLtMatmulDescriptor_t *matmulDescr) {
  static_assert(kStoredBytes<MatmulDescriptor> +
                    kStoredBytes<MatrixDescriptor> <=
                kOpaqueBytes);
  const void *opaque = matmulDescr;
  return static_cast<char *>(const_cast<void *>(opaque)) +
         kStoredBytes<MatmulDescriptor>;
}

using Attribute = hipsparseLtMatmulDescAttribute_t;

/// The activation that `attribute` switches, or the identity.
sparseltActivation getSwitchedActivation(Attribute attribute) {
  switch (attribute) {
  case HIPSPARSELT_MATMUL_ACTIVATION_RELU:
    return SPARSELT_RELU;
  case HIPSPARSELT_MATMUL_ACTIVATION_GELU:
    return SPARSELT_GELU;
  case HIPSPARSELT_MATMUL_ACTIVATION_ABS:
    return SPARSELT_ABS;
  case HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU:
    return SPARSELT_LEAKY_RELU;
  case HIPSPARSELT_MATMUL_ACTIVATION_SIGMOID:
    return SPARSELT_SIGMOID;
  case HIPSPARSELT_MATMUL_ACTIVATION_TANH:
    return SPARSELT_TANH;
  default:
    return SPARSELT_IDENTITY;
  }
}

/// Calls `visit` on the field that holds `attribute`, which is neither an
/// activation's switch nor the gate's descriptor.
template <typename Visit>
void visitField(Attributes &attributes, Attribute attribute, Visit visit) {
  auto visitOnNvidia = [&](auto &field) {
    requireSupport(DeviceInfo().isNvidia(), "this attribute is NVIDIA's only");
    visit(field);
  };
  switch (attribute) {
  case HIPSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND:
    return visit(attributes.reluUpperBound);
  case HIPSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD:
    return visit(attributes.reluThreshold);
  case HIPSPARSELT_MATMUL_ACTIVATION_GELU_SCALING:
    return visit(attributes.geluScaling);
  case HIPSPARSELT_MATMUL_ACTIVATION_LEAKYRELU_ALPHA:
    return visit(attributes.leakyReluAlpha);
  case HIPSPARSELT_MATMUL_ACTIVATION_TANH_ALPHA:
    return visit(attributes.tanhAlpha);
  case HIPSPARSELT_MATMUL_ACTIVATION_TANH_BETA:
    return visit(attributes.tanhBeta);
  case HIPSPARSELT_MATMUL_ALPHA_VECTOR_SCALING:
    return visit(attributes.hasAlphaVector);
  case HIPSPARSELT_MATMUL_BETA_VECTOR_SCALING:
    return visitOnNvidia(attributes.hasBetaVector);
  case HIPSPARSELT_MATMUL_BIAS_STRIDE:
    return visit(attributes.biasStride);
  case HIPSPARSELT_MATMUL_BIAS_POINTER:
    return visit(attributes.bias);
  case HIPSPARSELT_MATMUL_BIAS_TYPE:
    return visit(attributes.biasType);
  case HIPSPARSELT_MATMUL_SPARSE_MAT_POINTER:
    return visitOnNvidia(attributes.sparseMatrix);
  default:
    return visit(attributes.gate);
  }
}

/// A switch is an int32_t to the caller.
template <typename Field>
using Exchanged =
    std::conditional_t<std::is_same_v<Field, bool>, int32_t, Field>;

void switchActivation(MatmulDescriptor &matmul, sparseltActivation activation,
                      bool isOn) {
  sparseltActivation &current = matmul.attributes.activation;
  if (!isOn) {
    if (current == activation)
      current = SPARSELT_IDENTITY;
    return;
  }
  if (activation == SPARSELT_SIGMOID || activation == SPARSELT_TANH)
    requireSupport(load<MatrixDescriptor>(matmul.d).type != SPARSELT_I8,
                   "sigmoid and tanh cannot have an int8 result");
  current = activation;
}

MatrixDescriptor readGate(const MatmulDescriptor &matmul,
                          AttributeSource source) {
  // The data is the descriptor itself, yet the size is that of a pointer.
  require(source.size >= sizeof(void *), "dataSize must be a pointer's size");
  auto gate = load<MatrixDescriptor>(source.data);
  Product product = matmul.resolve();
  const MatrixDescriptor &d = product.d;
  require(gate.rows == d.rows && gate.columns == d.columns &&
              gate.isRowMajor == d.isRowMajor,
          "the gate must have the shape and order of D");
  require(gate.type == product.a.type || gate.type == d.type ||
              gate.type == SPARSELT_F32,
          "the gate must have the type of A, that of D, or 32F");
  return gate;
}

void setField(MatmulDescriptor &matmul, Attribute attribute,
              AttributeSource source) {
  Attributes &attributes = matmul.attributes;
  visitField(attributes, attribute, [&]<typename Field>(Field &field) {
    field = source.read<Exchanged<Field>>();
  });
  if (attribute == HIPSPARSELT_MATMUL_ACTIVATION_GELU_SCALING) {
    attributes.activation = SPARSELT_GELU;
  } else if (attribute == HIPSPARSELT_MATMUL_BIAS_STRIDE) {
    require(attributes.biasStride == 0 ||
                attributes.biasStride >= load<MatrixDescriptor>(matmul.d).rows,
            "the bias stride must be 0, or at least M");
  } else if (attribute == HIPSPARSELT_MATMUL_BIAS_TYPE) {
    sparseltType type = translateType(attributes.biasType);
    requireSupport(isFloat16(type) || type == SPARSELT_F32,
                   "the bias must have the type 16F, 16BF or 32F");
  }
}

} // namespace

Product dropin::loadProduct(const hipsparseLtHandle_t *handle,
                            const hipsparseLtMatmulDescriptor_t *matmulDescr) {
  uint32_t flags = load<Handle>(handle).flags;
  auto matmul = load<MatmulDescriptor>(matmulDescr);
  Product product = matmul.resolve();
  product.flags = flags;
  if (matmul.hasGateDescriptor)
    product.gate = load<MatrixDescriptor>(getGateSlot(matmulDescr));
  return product;
}

hipsparseStatus_t hipsparseLtMatmulDescriptorInit(
    const hipsparseLtHandle_t *handle,
    hipsparseLtMatmulDescriptor_t *matmulDescr, hipsparseOperation_t opA,
    hipsparseOperation_t opB, const hipsparseLtMatDescriptor_t *matA,
    const hipsparseLtMatDescriptor_t *matB,
    const hipsparseLtMatDescriptor_t *matC,
    const hipsparseLtMatDescriptor_t *matD,
    hipsparseLtComputetype_t computeType) {
  return API_CALL(handle, matmulDescr, opA, opB, matA, matB, matC, matD,
                  computeType)
      .run([&] {
        requireKnown(computeType, HIPSPARSELT_COMPUTE_32F);
        requireSupport(computeType != HIPSPARSELT_COMPUTE_16F ||
                           DeviceInfo().isNvidia(),
                       "COMPUTE_16F is NVIDIA's only");
        MatmulDescriptor matmul{.a = matA,
                                .b = matB,
                                .c = matC,
                                .d = matD,
                                .transposesA = transposes(opA),
                                .transposesB = transposes(opB),
                                .computeType = computeType};
        load<Handle>(handle);
        requirePointers(matmulDescr);
        sparseltType input = matmul.resolve().a.type;
        matmul.attributes.biasType = input == SPARSELT_F16    ? HIP_R_16F
                                     : input == SPARSELT_BF16 ? HIP_R_16BF
                                                              : HIP_R_32F;
        store(matmulDescr, matmul);
      });
}

hipsparseStatus_t hipsparseLtMatmulDescSetAttribute(
    const hipsparseLtHandle_t *handle,
    hipsparseLtMatmulDescriptor_t *matmulDescr,
    hipsparseLtMatmulDescAttribute_t matmulAttribute, const void *data,
    size_t dataSize) {
  return API_CALL(handle, matmulDescr, matmulAttribute, data, dataSize)
      .run([&] {
        requireKnown(matmulAttribute, HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC);
        load<Handle>(handle);
        auto matmul = load<MatmulDescriptor>(matmulDescr);
        requirePointers(data);
        AttributeSource source{data, dataSize};
        if (sparseltActivation activation =
                getSwitchedActivation(matmulAttribute)) {
          switchActivation(matmul, activation, source.read<int32_t>());
        } else if (matmulAttribute == HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC) {
          store(getGateSlot(matmulDescr), readGate(matmul, source));
          matmul.hasGateDescriptor = true;
        } else {
          setField(matmul, matmulAttribute, source);
        }
        store(matmulDescr, matmul);
      });
}

hipsparseStatus_t hipsparseLtMatmulDescGetAttribute(
    const hipsparseLtHandle_t *handle,
    const hipsparseLtMatmulDescriptor_t *matmulDescr,
    hipsparseLtMatmulDescAttribute_t matmulAttribute, void *data,
    size_t dataSize) {
  return API_CALL(handle, matmulDescr, matmulAttribute, data, dataSize)
      .run([&] {
        requireKnown(matmulAttribute, HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC);
        load<Handle>(handle);
        auto matmul = load<MatmulDescriptor>(matmulDescr);
        requirePointers(data);
        AttributeSink sink{data, dataSize};
        if (sparseltActivation activation =
                getSwitchedActivation(matmulAttribute))
          sink.write<int32_t>(matmul.attributes.activation == activation);
        else if (matmulAttribute == HIPSPARSELT_MATMUL_GATE_RESIDUAL_DESC)
          sink.write(matmul.hasGateDescriptor ? getGateSlot(matmulDescr)
                                              : nullptr);
        else
          visitField(matmul.attributes, matmulAttribute,
                     [&]<typename Field>(Field field) {
                       sink.write<Exchanged<Field>>(field);
                     });
      });
}
