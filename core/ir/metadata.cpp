#include "core/ir/metadata.h"

#include <algorithm>

namespace passlens {

const MetadataField* MetadataStore::field(MetadataId node, StringId name) const {
  for (const MetadataField& field : nodes_[node].fields) {
    if (field.name == name) {
      return &field;
    }
  }
  return nullptr;
}

AttachmentsId MetadataStore::internAttachments(std::span<const Attachment> attachments) {
  if (attachments.empty()) {
    return {};
  }
  uint64_t hash = 0;
  for (const Attachment& attachment : attachments) {
    hash = mixHash(hash, pairKey(attachment.kind.index, attachment.node.index));
  }
  const auto matches = [&](uint32_t known) {
    const std::vector<Attachment>& others = attachments_[AttachmentsId(known)];
    return std::equal(attachments.begin(), attachments.end(), others.begin(), others.end());
  };
  return AttachmentsId(attachmentsIndex_.intern(
      hash, matches, [&] { return attachments_.add({attachments.begin(), attachments.end()}).index; }));
}

MetadataId MetadataStore::attached(AttachmentsId list, StringId kind) const {
  for (const Attachment& attachment : attachments(list)) {
    if (attachment.kind == kind) {
      return attachment.node;
    }
  }
  return {};
}

bool MetadataStore::isAttachedAnywhere(StringId kind) const {
  for (const AttachmentsId list : attachments_.ids()) {
    if (attached(list, kind)) {
      return true;
    }
  }
  return false;
}

AttachmentsId MetadataStore::withAttachment(AttachmentsId list, StringId kind, MetadataId node) {
  if (attached(list, kind) == node) {
    return list;
  }
  SmallVector<Attachment, 8> changed;
  for (const Attachment& old : attachments(list)) {
    if (old.kind != kind) {
      changed.push_back(old);
    }
  }
  if (node) {
    changed.push_back({kind, node});
  }
  return internAttachments(changed);
}

}  // namespace passlens
