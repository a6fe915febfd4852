// Metadata nodes, and the interned lists that attach them to instructions and globals.
#pragma once

#include <span>
#include <vector>

#include "core/ir/ids.h"
#include "core/ir/known_names.h"

namespace passlens {

enum class MetadataKind : uint8_t { Tuple, String, Constant, Specialized };

// One `name: value` of a specialized node. The value is `node` where it refers to one, and otherwise `text` as written.
struct MetadataField {
  StringId name;
  StringId text;
  MetadataId node;
};

struct MetadataNode {
  MetadataKind kind = MetadataKind::Tuple;
  bool distinct = false;
  // A String's bytes, or a Specialized node's class, such as "DILocation".
  StringId text;
  ValueId constant;
  // A Tuple's elements; no id stands for `null`.
  std::vector<MetadataId> operands;
  std::vector<MetadataField> fields;
  uint32_t line = 0;
};

struct NamedMetadata {
  StringId name;
  std::vector<MetadataId> operands;
};

struct Attachment {
  // Such as "tbaa".
  StringId kind;
  MetadataId node;

  bool operator==(const Attachment&) const = default;
};

class MetadataStore {
 public:
  MetadataId add(MetadataNode node) { return nodes_.add(std::move(node)); }
  MetadataNode& operator[](MetadataId node) { return nodes_[node]; }
  const MetadataNode& operator[](MetadataId node) const { return nodes_[node]; }
  uint32_t size() const { return nodes_.size(); }
  // Null if the node has no such field.
  const MetadataField* field(MetadataId node, StringId name) const;

  // No id means no attachments.
  AttachmentsId internAttachments(std::span<const Attachment> attachments);
  std::span<const Attachment> attachments(AttachmentsId list) const {
    return list ? std::span<const Attachment>(attachments_[list]) : std::span<const Attachment>();
  }
  MetadataId attached(AttachmentsId list, StringId kind) const;
  bool isAttachedAnywhere(StringId kind) const;
  // The list with this kind set to `node`, or removed if that is no id.
  AttachmentsId withAttachment(AttachmentsId list, StringId kind, MetadataId node);

  std::vector<NamedMetadata> named;

 private:
  IdVector<MetadataId, MetadataNode> nodes_;
  IdVector<AttachmentsId, std::vector<Attachment>> attachments_;
  HashIndex attachmentsIndex_;
};

}  // namespace passlens
