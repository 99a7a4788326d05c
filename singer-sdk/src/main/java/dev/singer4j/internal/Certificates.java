package dev.singer4j.internal;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Tells a server's bad certificate, which no further try will mend, from a broken connection. */
public final class Certificates {
    private Certificates() {}

    /** Throws if the failure of an OkHttp call lies with the host's certificate. */
    public static void refuseIfAtFault(IOException failure, String host) {
        if (failure instanceof SSLPeerUnverifiedException) {
            throw new ExternalException(
                    "The certificate of " + host + " is for another name; check the address.", failure);
        }
        if (failure instanceof SSLHandshakeException && failure.getCause() instanceof CertificateException) {
            throw new ExternalException(
                    "The certificate of " + host
                            + " is not trusted; check that it has not expired, and add its issuer to Java's trust store.",
                    failure);
        }
    }
}
