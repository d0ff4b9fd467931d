// A log on the device: threads append records, and the host decodes them afterwards.
#pragma once

namespace devlog {

// Every record starts at a multiple of this, and so does its payload.
constexpr unsigned kAlignment = 16;

enum class Kind : unsigned char { Collision = 1, Summary = 2 };

struct Header {
    Kind kind;
    unsigned short thread;
    // Of the whole record, in bytes.
    unsigned length;
};

struct Collision {
    static constexpr Kind kKind = Kind::Collision;
    float3 position;
    float4 impulse;
    unsigned first : 20;
    int depth : 11;
    unsigned elastic : 1;
};

struct Summary {
    static constexpr Kind kKind = Kind::Summary;
    bool converged;
    double2 energy;
    long long steps;
};

template <typename Payload> struct Record {
    Header header;
    alignas(kAlignment) Payload payload;
};
using CollisionRecord = Record<Collision>;
using SummaryRecord = Record<Summary>;

// A kernel takes this by value.
struct Log {
    unsigned capacity;
    char *bytes;
    unsigned *used;

    template <typename Payload> __device__ void append(const Payload &payload) const {
        const unsigned length = sizeof(Record<Payload>), start = atomicAdd(used, length);
        if (start + length <= capacity) {
            const Header header = {Payload::kKind, (unsigned short)threadIdx.x, length};
            *reinterpret_cast<Record<Payload> *>(bytes + start) = {header, payload};
        }
    }
};

}
