.. SPDX-License-Identifier: GPL-2.0
.. Written by tools/testing/driver-calls: edit the headers instead.

.. c:struct:: fieldtrace_queue

   the state of one polled receive queue

**Definition**

::

  struct fieldtrace_queue {
    const char *dev;
    u32 queue;
  };

**Members**

``dev``
  the device's name, which must outlive the queue

``queue``
  the queue's number on that device

**Description**

The driver owns it, and must not make two calls on it at once.

.. c:function:: int fieldtrace_port_init (struct fieldtrace_port *port, const char *dev, u8 number, enum fieldtrace_link link)

   fill a port's descriptor

**Parameters**

``struct fieldtrace_port *port``
  the descriptor

``const char *dev``
  a PCI or network device's name

``u8 number``
  the port number, from 1

``enum fieldtrace_link link``
  which header the port's packets begin with

**Return**

0, or -E2BIG if **dev** is longer than 15 bytes and was cut.

.. c:function:: bool fieldtrace_packets_enabled (void)

   whether any packet event is on

**Parameters**

``void``
  no arguments

**Return**

true if it is worth preparing the arguments of a packet call.

.. c:function:: bool fieldtrace_oa_enabled (void)

   whether any OA event is on

**Parameters**

``void``
  no arguments

**Return**

true if it is worth preparing the arguments of an OA call.

.. c:function:: void fieldtrace_packet (const struct fieldtrace_port *port, unsigned int flags, const void *bytes, size_t len)

   record a packet's headers

**Parameters**

``const struct fieldtrace_port *port``
  where it passes

``unsigned int flags``
  ``FIELDTRACE_IN`` or ``FIELDTRACE_OUT``, and for 9B ``FIELDTRACE_SC4``

``const void *bytes``
  the packet, from the header that **port**'s link names

``size_t len``
  bytes that may be read; the payload need not be among them

.. c:function:: void fieldtrace_packet_split (const struct fieldtrace_port *port, unsigned int flags, const void *head, size_t head_len, const void *rest, size_t rest_len)

   record headers that lie in two buffers

**Parameters**

``const struct fieldtrace_port *port``
  where the packet passes

``unsigned int flags``
  as for fieldtrace_packet()

``const void *head``
  the packet's first bytes

``size_t head_len``
  how many; the split may be anywhere

``const void *rest``
  the bytes that follow them

``size_t rest_len``
  how many may be read

.. c:function:: void fieldtrace_skb (const struct fieldtrace_port *port, unsigned int flags, const struct sk_buff *skb, int offset)

   record the headers in a socket buffer

**Parameters**

``const struct fieldtrace_port *port``
  where the packet passes

``unsigned int flags``
  as for fieldtrace_packet()

``const struct sk_buff *skb``
  the packet, linear or not; it is not changed

``int offset``
  from **skb**'s data to the header that **port**'s link names; negative
  if that has been pulled, as skb_network_offset() may be

.. c:function:: void fieldtrace_packet_mad (const struct fieldtrace_port *port, unsigned int flags, const void *bytes, size_t len)

   record the MAD in a packet, if it carries one

**Parameters**

``const struct fieldtrace_port *port``
  where the packet passes

``unsigned int flags``
  ``FIELDTRACE_IN`` or ``FIELDTRACE_OUT``

``const void *bytes``
  the whole packet, as for fieldtrace_packet()

``size_t len``
  its length

**Description**

For packets that do not pass through ib_core, whose MADs are recorded anyway.

.. c:function:: void fieldtrace_mad (const struct fieldtrace_mad_path *path, unsigned int flags, const void *mad, size_t len)

   record a management datagram

**Parameters**

``const struct fieldtrace_mad_path *path``
  its device and, as far as known, its two ends

``unsigned int flags``
  ``FIELDTRACE_IN``, or ``FIELDTRACE_OUT``, which notes the current process

``const void *mad``
  the MAD, from its base version on

``size_t len``
  its length

.. c:function:: void fieldtrace_oa_report (const struct fieldtrace_oa_stream *stream, const void *report, size_t len)

   record one OA report

**Parameters**

``const struct fieldtrace_oa_stream *stream``
  its stream

``const void *report``
  the report

``size_t len``
  bytes that may be read; the header is enough

.. c:function:: void fieldtrace_oa_i915_buffer (const struct fieldtrace_oa_stream *stream, const void *buffer, size_t len)

   record what a read of an i915 perf stream returns

**Parameters**

``const struct fieldtrace_oa_stream *stream``
  the stream

``const void *buffer``
  records, each led by a struct drm_i915_perf_record_header, in kernel memory

``size_t len``
  their length

.. c:function:: void fieldtrace_oa_xe_buffer (const struct fieldtrace_oa_stream *stream, const void *buffer, size_t len)

   record what a read of an xe OA stream returns

**Parameters**

``const struct fieldtrace_oa_stream *stream``
  the stream

``const void *buffer``
  bare reports of **stream**'s size, in kernel memory

``size_t len``
  their length

.. c:function:: void fieldtrace_oa_lost (const struct fieldtrace_oa_stream *stream, enum fieldtrace_oa_loss lost)

   record that the OA unit dropped reports

**Parameters**

``const struct fieldtrace_oa_stream *stream``
  the stream

``enum fieldtrace_oa_loss lost``
  what it dropped

.. c:function:: void fieldtrace_poll (struct fieldtrace_queue *poll, int work)

   report one poll of a receive queue

**Parameters**

``struct fieldtrace_queue *poll``
  the queue's state

``int work``
  how much the poll found

**Description**

Only the first empty poll and the next productive one are recorded.

.. c:function:: void fieldtrace_poll_stop (struct fieldtrace_queue *poll)

   report that a queue is no longer being polled

**Parameters**

``struct fieldtrace_queue *poll``
  the queue's state

**Description**

Call it before sleeping, re-arming the interrupt or freeing the queue, so
that the time until the next poll is not counted as waste.

.. c:function:: void fieldtrace_poll_init (struct fieldtrace_queue *poll, const char *dev, u32 queue)

   set up a queue's state before its first poll

**Parameters**

``struct fieldtrace_queue *poll``
  the state

``const char *dev``
  the device's name, which must outlive the queue

``u32 queue``
  the queue's number on that device

.. c:function:: void fieldtrace_claim (struct fieldtrace_claim *claim, const struct device *dev, unsigned int what)

   keep the taps off a device whose driver makes these calls

**Parameters**

``struct fieldtrace_claim *claim``
  state that lives until fieldtrace_release()

``const struct device *dev``
  the :c:type:`struct device <device>` of a network device, an RDMA device or a GPU, or
  its parent; it must live as long as the claim

``unsigned int what``
  the FIELDTRACE_CLAIM_* flags of what the driver records itself

**Context**

may sleep.

.. c:function:: void fieldtrace_release (struct fieldtrace_claim *claim)

   end a claim

**Parameters**

``struct fieldtrace_claim *claim``
  the claim; one that is zeroed or already released is left alone

**Context**

may sleep.

.. c:enum:: fieldtrace_link

   which header a port's packets begin with

**Constants**

``FIELDTRACE_LINK_IB``
  an InfiniBand LRH

``FIELDTRACE_LINK_9B``
  an Omni-Path 9B LRH

``FIELDTRACE_LINK_16B``
  an Omni-Path 16B header

``FIELDTRACE_LINK_ROCE_V1``
  the GRH of a RoCE v1 packet

``FIELDTRACE_LINK_ROCE_V2``
  the IPv4 or IPv6 header of a RoCE v2 packet

``FIELDTRACE_LINK_ETHERNET``
  an Ethernet header; frames that are not RoCE are ignored

**Description**

Recordings hold these numbers, so they never change.

.. c:struct:: fieldtrace_port

   where packets pass

**Definition**

::

  struct fieldtrace_port {
    char dev[FIELDTRACE_NAME_SIZE];
    __u8 link;
    __u8 port;
  };

**Members**

``dev``
  the device's name, padded with NULs

``link``
  an :c:type:`enum fieldtrace_link <fieldtrace_link>`

``port``
  the port number, from 1

**Description**

Fill it with an initialiser or with fieldtrace_port_init().

.. c:struct:: fieldtrace_mad_path

   where a MAD comes from and goes to

**Definition**

::

  struct fieldtrace_mad_path {
    const char *dev;
    __u32 port;
    __u32 slid;
    __u32 dlid;
    __u32 sqpn;
    __u8 sgid[16];
    __u8 dgid[16];
  };

**Members**

``dev``
  the RDMA device's name

``port``
  the port number

``slid``
  the sender's LID

``dlid``
  the receiver's LID

``sqpn``
  the sender's QP number

``sgid``
  the sender's GID

``dgid``
  the receiver's GID

**Description**

Leave what is not known zero, and it is not shown.

.. c:struct:: fieldtrace_oa_stream

   an Intel OA stream

**Definition**

::

  struct fieldtrace_oa_stream {
    char dev[FIELDTRACE_NAME_SIZE];
    __u16 version;
    __u16 report_size;
    __u8 header_bits;
    __u32 number;
  };

**Members**

``dev``
  the GPU's name, padded with NULs

``version``
  the graphics version times 100, such as 1255; 0 if not known

``report_size``
  bytes in one report of the stream's format

``header_bits``
  32 or 64, the width of the format's report header

``number``
  tells it from the GPU's other streams, whether open or since closed

.. c:enum:: fieldtrace_oa_loss

   what an OA unit dropped

**Constants**

``FIELDTRACE_OA_REPORT_LOST``
  one report or more

``FIELDTRACE_OA_BUFFER_LOST``
  the whole buffer
