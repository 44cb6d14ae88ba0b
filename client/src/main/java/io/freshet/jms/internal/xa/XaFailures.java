package io.freshet.jms.internal.xa;

import io.freshet.jms.internal.link.Failures;
import io.freshet.wire.BranchId;
import io.freshet.wire.ErrorCode;
import jakarta.jms.JMSException;
import javax.transaction.xa.XAException;

/** Builds the exceptions that transaction managers see. */
final class XaFailures {
  private XaFailures() {}

  static XAException of(int code, String text) {
    XAException failure = new XAException(text);
    failure.errorCode = code;
    return failure;
  }

  static XAException of(int code, JMSException cause) {
    XAException failure = of(code, String.valueOf(cause.getMessage()));
    failure.initCause(cause);
    return failure;
  }

  /** Whatever is not the broker's own answer leaves the branch in doubt, to be tried again. */
  static XAException of(JMSException cause) {
    if (cause.getErrorCode() == null || Failures.isLost(cause)) {
      return of(XAException.XAER_RMFAIL, cause);
    }
    int code =
        switch (ErrorCode.valueOf(cause.getErrorCode())) {
          case UNKNOWN_BRANCH -> XAException.XAER_NOTA;
          case DUPLICATE_BRANCH -> XAException.XAER_DUPID;
          case ILLEGAL_STATE -> XAException.XAER_PROTO;
          case ROLLED_BACK -> XAException.XA_RBROLLBACK;
          case TIMED_OUT -> XAException.XA_RBTIMEOUT;
          case STOPPING -> XAException.XAER_RMFAIL;
          default -> XAException.XAER_RMERR;
        };
    return of(code, cause);
  }

  /**
   * For the second phase. There XAER_RMERR says that the branch was rolled back, so a transaction
   * manager would give up on one that is still prepared.
   */
  static XAException ofCommit(JMSException cause) {
    XAException failure = of(cause);
    return failure.errorCode == XAException.XAER_RMERR
        ? of(XAException.XAER_RMFAIL, cause)
        : failure;
  }

  static boolean isUnknown(JMSException failure) {
    return ErrorCode.UNKNOWN_BRANCH.name().equals(failure.getErrorCode());
  }

  static XAException linkLost(BranchId branch) {
    return of(
        XAException.XA_RBCOMMFAIL,
        "The XA branch " + branch + " was rolled back, because the link to the broker was lost.");
  }

  static XAException badFlags(String method, int flags) {
    return of(
        XAException.XAER_INVAL,
        method + " does not take the flags 0x" + Integer.toHexString(flags) + ".");
  }
}
