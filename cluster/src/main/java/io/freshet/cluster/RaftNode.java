package io.freshet.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.protocol.exceptions.LeaderSteppingDownException;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage.StartupOption;
import org.apache.ratis.util.ExitUtils;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/** One run of a Ratis server. Any thread may call it, and only its start and close wait. */
final class RaftNode implements AutoCloseable {
  static final long NO_TERM = -1;

  private static final long HANDOVER_MS = 3000;
  private static final long LOOK_MS = 20;
  private static final int SECOND_LOOKS = 50;

  private final Berth berth;
  private final Inbox inbox;
  private final RaftGroupId group;
  private final RaftServer server;
  private final RaftServer.Division division;
  private final @Nullable Thread evictor;
  private final ClientId client = ClientId.randomId();
  private final AtomicLong calls = new AtomicLong();

  /** One thread, since Ratis may reorder what is submitted at once. */
  private final ExecutorService submitter =
      Executors.newSingleThreadExecutor(Daemons.named("proposer"));

  private final ExecutorService errands = Executors.newCachedThreadPool(Daemons.named("errand"));
  private volatile CompletableFuture<?> handover = completedFuture("");

  /** Takes the node's port. The files must have been checked, or be absent. */
  RaftNode(
      ClusterOptions options,
      MembershipFile membership,
      RaftFiles files,
      Berth berth,
      Sockets sockets,
      Runnable onNewLeader)
      throws IOException {
    Membership member = requireNonNull(membership.get());
    boolean founding = member.standing() == Membership.Standing.FOUNDING;
    Voter self = new Voter(member.voterId(), options.self());
    this.berth = berth;
    inbox = new Inbox(berth::wakeOwner);
    group = files.group();
    Parameters parameters = new Parameters();
    sockets.tls().ifPresent(tls -> GrpcConfigKeys.TLS.setConf(parameters, tls));
    GrpcConfigKeys.Server.setServicesCustomizer(
        parameters,
        (builder, types) ->
            builder.addService(sockets.service()).intercept(new Doorkeeper(self.id())));
    ExitUtils.disableSystemExit(); // Ratis would end the process if its port is taken.
    server =
        RaftServer.newBuilder()
            .setServerId(RaftPeerId.valueOf(self.id()))
            .setGroup(
                RaftGroup.valueOf(group, founding ? List.of(self.toPeer()) : List.<RaftPeer>of()))
            .setOption(
                member.standing() == Membership.Standing.KEPT
                    ? StartupOption.RECOVER
                    : StartupOption.FORMAT)
            .setProperties(RaftSettings.of(options, files.root(), founding))
            .setParameters(parameters)
            .setStateMachine(
                new RaftMachine(berth, membership, inbox, onNewLeader, files.root().toString()))
            .build();
    try {
      server.start();
      division = server.getDivision(group);
      evictor = Evictor.takeFrom(division.getRaftLog());
    } catch (IOException | RuntimeException e) {
      inbox.close();
      server.close();
      throw e;
    }
  }

  Inbox inbox() {
    return inbox;
  }

  RaftLog log() {
    return division.getRaftLog();
  }

  String voterId() {
    return server.getId().toString();
  }

  /** Ratis stops by itself on a fault of its own, and when it hears that it is no voter. */
  boolean hasStopped() {
    LifeCycle.State state = division.getInfo().getLifeCycleState();
    return state == LifeCycle.State.CLOSED || state == LifeCycle.State.EXCEPTION;
  }

  /** From the start of its closing, any question about its log may throw. */
  boolean isStopping() {
    return hasStopped() || division.getInfo().getLifeCycleState() == LifeCycle.State.CLOSING;
  }

  long term() {
    return division.getInfo().getCurrentTerm();
  }

  boolean isElected() {
    return division.getInfo().isLeader() && division.getInfo().isAlive();
  }

  /** The term in which this node can take entries now, or {@link #NO_TERM}. */
  long leadingTerm() {
    DivisionInfo info = division.getInfo();
    long term = info.getCurrentTerm();
    return isElected() && info.isLeaderReady() && handover.isDone() ? term : NO_TERM;
  }

  @Nullable String leader() {
    RaftPeerId id = division.getInfo().getLeaderId();
    return id == null ? null : Voter.nameOf(id);
  }

  /** The last entry that Ratis has put in the inbox. */
  long passedIndex() {
    return division.getInfo().getLastAppliedIndex();
  }

  /** The highest that any member is known to have reached. */
  long commitIndex() {
    return division.getCommitInfos().stream()
        .mapToLong(CommitInfoProto::getCommitIndex)
        .max()
        .orElse(-1);
  }

  /** The index of the list of voters in force here if this node is on it, or else -1. */
  long votingSince() {
    var voters = division.getRaftConf();
    return voters.getPeer(server.getId()) == null ? -1 : voters.getLogEntryIndex();
  }

  void submit(Tenure.Proposal proposal) {
    CompletableFuture<?> unused =
        call(submitter, () -> server.submitClientRequestAsync(write(proposal)))
            .whenComplete(
                (reply, failure) -> {
                  if (failure != null) {
                    proposal.onFailed();
                    berth.wakeOwner();
                    stepDownIfStuck(failure);
                  }
                });
  }

  /** After a transfer that failed at once, Ratis refuses all entries until the next election. */
  private void stepDownIfStuck(Throwable refusal) {
    if (handover.isDone() && Futures.rootOf(refusal) instanceof LeaderSteppingDownException) {
      CompletableFuture<?> unused = transferTo(null);
    }
  }

  /** With no successor it only steps down. */
  private CompletableFuture<RaftClientReply> transferTo(@Nullable RaftPeerId successor) {
    var request =
        new TransferLeadershipRequest(
            client, server.getId(), group, calls.incrementAndGet(), successor, HANDOVER_MS);
    return call(errands, () -> server.transferLeadershipAsync(request));
  }

  private RaftClientRequest write(Tenure.Proposal proposal) {
    return RaftClientRequest.newBuilder()
        .setClientId(client)
        .setServerId(server.getId())
        .setGroupId(group)
        .setCallId(calls.incrementAndGet())
        .setMessage(proposal)
        .setType(RaftClientRequest.writeRequestType())
        .build();
  }

  /** Ratis lets a new voter catch up first. It refuses if the voters are not those given. */
  CompletableFuture<?> changeVoters(List<Voter> from, List<Voter> to) {
    var change =
        SetConfigurationRequest.Arguments.newBuilder()
            .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
            .setServersInCurrentConf(from.stream().map(Voter::toPeer).toList())
            .setServersInNewConf(to.stream().map(Voter::toPeer).toList())
            .build();
    var request =
        new SetConfigurationRequest(client, server.getId(), group, calls.incrementAndGet(), change);
    return call(errands, () -> server.setConfigurationAsync(request));
  }

  /** Completes with the name, once that member has been elected. */
  CompletableFuture<String> handOver(String name) {
    RaftPeerId successor = peersNamed(name).findAny().orElse(null);
    if (!isElected() || successor == null) {
      return CompletableFuture.failedFuture(new ClusterException("This node no longer leads."));
    }
    CompletableFuture<String> done = new CompletableFuture<>();
    handover =
        transferTo(successor)
            .whenComplete(
                (reply, failure) -> {
                  if (failure == null) {
                    done.complete(name);
                  } else {
                    awaitLeader(name, done, SECOND_LOOKS);
                  }
                });
    CompletableFuture<?> unused = handover.whenComplete((reply, failure) -> berth.wakeOwner());
    return done;
  }

  /** The timer of an earlier transfer makes Ratis report a later one as failed while it goes on. */
  private void awaitLeader(String name, CompletableFuture<String> done, int looksLeft) {
    if (name.equals(leader())) {
      done.complete(name);
    } else if (looksLeft > 0) {
      CompletableFuture.delayedExecutor(LOOK_MS, MILLISECONDS)
          .execute(() -> awaitLeader(name, done, looksLeft - 1));
    } else {
      done.completeExceptionally(
          new ClusterException(
              "Node "
                  + name
                  + " did not take the lead. Check the cluster's status, and try again."));
    }
  }

  private Stream<RaftPeerId> peersNamed(String name) {
    return division.getRaftConf().getCurrentPeers().stream()
        .map(RaftPeer::getId)
        .filter(id -> Voter.nameOf(id).equals(name));
  }

  /** After an outage, gRPC and TCP both wait ever longer before they try an old channel again. */
  void reconnectTo(String name) {
    for (RaftPeerId id : peersNamed(name).toList()) {
      errands.execute(
          () -> server.getServerRpc().handleException(id, new IOException("It was away."), true));
    }
  }

  /** A reply that is no success fails the future too. */
  private static CompletableFuture<RaftClientReply> call(
      Executor executor, Callable<CompletableFuture<RaftClientReply>> request) {
    CompletableFuture<RaftClientReply> reply = new CompletableFuture<>();
    try {
      executor.execute(
          () -> {
            try {
              Futures.forward(request.call(), reply);
            } catch (Exception e) {
              reply.completeExceptionally(e);
            }
          });
    } catch (RejectedExecutionException closed) {
      reply.completeExceptionally(closed);
    }
    return reply.thenCompose(
        got ->
            got.isSuccess()
                ? completedFuture(got)
                : CompletableFuture.failedFuture(new IOException(got.getException())));
  }

  /** Lets a handover finish first, since it saves the others an election's wait. */
  @Override
  public void close() throws IOException {
    handover.handle((reply, failure) -> "").completeOnTimeout("", HANDOVER_MS, MILLISECONDS).join();
    inbox.close();
    submitter.shutdown();
    errands.shutdown();
    if (evictor != null) {
      evictor.interrupt();
    }
    server.close();
  }
}
