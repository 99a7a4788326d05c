import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Prints the results of queries on a SQLite file, so that the quickstart needs no sqlite3 shell. */
public final class Show {
    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + args[0])) {
            for (int query = 1; query < args.length; query++) {
                System.out.println("\n" + args[query].replaceAll("\\s+", " "));
                ResultSet rows = connection.createStatement().executeQuery(args[query]);
                print(rows, true);
                while (rows.next()) {
                    print(rows, false);
                }
            }
        }
    }

    private static void print(ResultSet rows, boolean header) throws SQLException {
        StringBuilder line = new StringBuilder();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            String name = rows.getMetaData().getColumnLabel(i);
            line.append(String.format("  %-" + Math.max(10, name.length()) + "s", header ? name : rows.getString(i)));
        }
        System.out.println(line.toString().stripTrailing());
    }
}
