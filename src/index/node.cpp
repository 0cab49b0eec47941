#include "index/node.h"

namespace cerca::index {

void Node::prefetch_targets() const {
  for (std::size_t lane = 0; lane < count; ++lane) {
    if (is_branch()) {
      __builtin_prefetch(static_cast<const Branch*>(this)->children[lane].get(), 1);
    } else {
      const IndexedProvider* provider = static_cast<const Bucket*>(this)->providers[lane].get();
      __builtin_prefetch(provider);
      __builtin_prefetch(provider + 1, 1);
    }
  }
}

void Node::destroy(const Node* node) {
  node->prefetch_targets();
  switch (node->kind) {
    case Kind::bucket: delete static_cast<const Bucket*>(node); break;
    case Kind::leaf: delete static_cast<const Leaf*>(node); break;
    case Kind::branch: delete static_cast<const Branch*>(node); break;
  }
}

}  // namespace cerca::index
