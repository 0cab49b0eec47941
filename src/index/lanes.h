#pragma once

#include "index/node.h"

// How listings become lanes, and lanes become bounds.
namespace cerca::index {

std::int32_t tick_of(const IndexedProvider& provider);

// To or from a bucket or a leaf.
Sketch sketch_of(const IndexedProvider& provider);

void append_listing(Bucket& listings, const IndexedProvider& provider, std::uint16_t position,
                    const Vocabulary& vocabulary);
void remove_listing(Bucket& listings, const IndexedProvider& provider, std::uint16_t position,
                    const Vocabulary& vocabulary);

// Makes a lane bound everything in its child.
void bound_child(Branch& branch, std::size_t lane, const Vocabulary& vocabulary);

}  // namespace cerca::index
