// Seeded sequences of commands on small exponents, some stopped and some killed. After each command, all
// views must agree on every exponent, and with the truth.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmpxx.h>

#include <csignal>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "core/base/integers.h"
#include "tests/apps/scan_runs.h"

namespace mersenne {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

struct Truth {
  u64 exponent;
  bool is_prime;
  u64 smallest_factor;  // 0 if there is none below 2^40
};

// Of two sizes, as a plan times each size.
constexpr Truth kTruths[] = {{11, false, 23}, {31, true, 0},   {67, false, 193707721}, {101, false, 0},
                             {127, true, 0},  {521, true, 0},  {4231, false, 0},       {4243, false, 101833},
                             {4253, true, 0}, {4423, true, 0}, {4457, false, 1631263}};

using Table = std::map<u64, Words>;  // the first row of each exponent

Table table_of(const std::string& csv) {
  Table table;
  for (const std::string& line : lines_of(csv)) {
    if (!line.starts_with("exponent")) table.try_emplace(std::stoull(line), split_at(',', line));
  }
  return table;
}

// What `export --summary` says, against which the other views are held.
struct Account {
  std::string own = "unsearched";  // the status by our own work
  std::string status = "open";     // with imports: factored, prime, composite or open
  std::string factor;
  u64 bits = 0;
};

Account account_in(const Words& row) {
  Account account{row.at(1), row.at(1), row.at(2), std::stoull(row.at(row.at(9).empty() ? 4 : 9))};
  if (account.own == "no-factor" || account.own == "unsearched")
    account.status = row.at(12) == "composite" ? "composite" : "open";
  if (account.own == "probable-prime") account.status = "open";
  return account;
}

class RandomCommands {
 public:
  explicit RandomCommands(u64 seed) : random_(seed) {
    output_of(folder_, "scan --exponents 11 --k 1 --device cpu");
  }

  void run(unsigned steps) {
    for (unsigned step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      run_one(step);
      SCOPED_TRACE(history_);
      check_the_views(step % 5 == 4);
    }
    SCOPED_TRACE(history_);
    check_the_results_of_work();
  }

 private:
  u64 below(u64 limit) { return random_() % limit; }
  std::string one_of(const Words& choices) { return choices[below(choices.size())]; }

  // All true, but for a prime that is called composite.
  std::string a_claim_on(const Truth& truth) {
    const u64 kind = below(3);
    if (kind == 0 && truth.smallest_factor != 0)
      return fmt::format("exponent,factor\n{},{}\n", truth.exponent, truth.smallest_factor);
    if (kind == 1 && truth.exponent > 11) return fmt::format("exponent,bits\n{},16\n", truth.exponent);
    return fmt::format("exponent,status,factor\n{},{},\n", truth.exponent,
                       truth.is_prime && below(2) == 0 ? "prime" : "composite");
  }

  void queue_a_line(u64 exponent) {
    const std::string aid = fmt::format("{:032X}", aids_.size() + 1);
    const std::string form = one_of({"Test={},{},60,1", "DoubleCheck={},{},60,1", "PRP={},1,2,{},-1",
                                     "Pminus1={},1,2,{},-1,300,30000", "Factor={},{},1,30"});
    const std::string line = fmt::format(fmt::runtime(form), aid, exponent);
    aids_[aid] = exponent;
    history_ += "  queued " + line + '\n';
    folder_.write("worktodo.txt",
                  (folder_.has("worktodo.txt") ? folder_.read("worktodo.txt") : "") + line + '\n');
  }

  std::string a_command(unsigned step, const Truth& truth) {
    const std::string p = std::to_string(truth.exponent);
    // Each kind comes in its turn, so that a short sequence has them all.
    switch ((step + below(2)) % 7) {
      case 0:
        folder_.write("claim.csv", a_claim_on(truth));
        history_ += "  claimed " + folder_.read("claim.csv");
        return "import claim.csv";
      case 1:
        return "scan --exponents " + p +
               one_of({" --bits 18", " --bits 30", " --bits 24:28", " --bits 20 --prove"});
      case 2:
        return "pm1 " + p + one_of({"", " --b1 20", " --b1 300 --b2 3000", " --b1 20000 --b2 200000"});
      case 3:
        return "prove " + p +
               one_of({"", " --method prp", " --shift random", " --iterations 500", " --cofactor",
                       " --proof proof"});
      case 4:
        return "hunt " + p;
      case 5:
        queue_a_line(truth.exponent);
        return "work";
      default:
        output_of(folder_,
                  one_of({"hunt ", "prove ", "pm1 --b1 300 --b2 3000 "}) + p + " --db other.db --device cpu");
        history_ += "  other.db has had " + p + '\n';
        return "merge other.db";
    }
  }

  void run_one(unsigned step) {
    const Truth& truth = kTruths[below(std::size(kTruths))];
    std::string line = a_command(step, truth);
    const bool is_import = line.starts_with("import");
    if (!is_import && !line.starts_with("merge")) line += " --device cpu --checkpoint-seconds 0";
    const int signal = std::array{0, 0, SIGINT, SIGKILL}[below(4)];
    const u64 milliseconds = 5 + below(50);
    history_ += signal == 0 ? line + '\n'
                            : fmt::format("{}, with signal {} after {} ms\n", line, signal, milliseconds);
    Process process(folder_, program_with(words_of(line)));
    if (signal != 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
      process.signal(signal);
    }
    const RunResult result = process.wait();
    const bool may_refuse = is_import && truth.is_prime && result.status == 1;
    EXPECT_TRUE(result.status == 0 || may_refuse || (signal != 0 && result.status == 128 + signal))
        << history_ << result;
  }

  // A hunt takes a moment to time the devices, so only some take the open exponents too.
  void check_the_views(bool hunts_all) {
    std::map<u64, Account> accounts;
    for (const auto& [exponent, row] : table_of(output_of(folder_, "export --summary")))
      accounts[exponent] = account_in(row);
    check_the_totals(accounts);

    std::string all, hunted;
    for (const Truth& truth : kTruths) {
      all += fmt::format(" {}", truth.exponent);
      if (hunts_all || accounts[truth.exponent].status != "open")
        hunted += fmt::format(" {}", truth.exponent);
    }
    Table rows = table_of(output_of(folder_, "export"));
    const Table plan = table_of(output_of(folder_, "plan --device cpu" + all));
    // The hunt gets a copy, with the checkpoints, as it settles everything.
    const TemporaryFolder copy;
    std::filesystem::copy(folder_.path(), copy.path(), std::filesystem::copy_options::recursive);
    const Table hunt = table_of(output_of(copy, "hunt --device cpu" + hunted));

    for (const Truth& truth : kTruths) {
      const u64 exponent = truth.exponent;
      SCOPED_TRACE(exponent);
      const Account& account = accounts[exponent];
      check_against(truth, account);
      if (hunts_all) {
        EXPECT_EQ(hunt.at(exponent).at(1) == "prime", truth.is_prime);
      }
      EXPECT_EQ(plan.contains(exponent), account.status == "open");
      if (plan.contains(exponent)) {
        EXPECT_EQ(std::stoull(plan.at(exponent).at(1)), account.bits);
      }
      const std::string exported = rows.try_emplace(exponent, Words{"", "no-factor", ""}).first->second.at(1);
      EXPECT_EQ(exported,
                account.own == "unsearched" || account.own == "probable-prime" ? "no-factor" : account.own);
      EXPECT_EQ(rows[exponent].at(2), account.factor);
      if (account.status != "open") check_a_settled_one(exponent, account, hunt.at(exponent));
      EXPECT_FALSE(account.status == "open" && settled_.contains(exponent));
    }
  }

  static void check_against(const Truth& truth, const Account& account) {
    if (account.status != "open" || account.own == "probable-prime") {
      EXPECT_EQ(account.own.ends_with("prime"), truth.is_prime);
    }
    if (account.status == "factored") {
      EXPECT_EQ(((mpz_class(1) << truth.exponent) - 1) % mpz_class(account.factor), 0);
    } else if (truth.smallest_factor != 0) {
      EXPECT_LT(account.bits, std::bit_width(truth.smallest_factor));
    }
  }

  void check_a_settled_one(u64 exponent, const Account& account, const Words& hunted) {
    EXPECT_EQ(hunted.at(1), account.status);
    EXPECT_EQ(hunted.at(2), account.factor);
    settled_.insert(exponent);
    if (account.factor.empty()) return;
    EXPECT_EQ(finders_.try_emplace(account.factor, hunted.at(3)).first->second, hunted.at(3));
  }

  void check_the_totals(const std::map<u64, Account>& accounts) {
    std::map<std::string, u64> own;
    u64 open = 0;
    Words probable_primes;
    output_of(folder_, "report --out report.html");
    const std::string report = folder_.read("report.html");
    for (const auto& [exponent, account] : accounts) {
      ++own[account.own];
      if (account.own == "probable-prime") probable_primes.push_back(std::to_string(exponent));
      open += account.status == "open" ? 1 : 0;
    }
    EXPECT_THAT(
        output_of(folder_, "status --format jsonl"),
        testing::AllOf(HasSubstr(fmt::format(R"("factored":{},"composite":{},"prime":{},"no_factor":{},)",
                                             own["factored"], own["composite"], own["prime"],
                                             own["no-factor"] + own["probable-prime"])),
                       HasSubstr(fmt::format(R"("probable_primes":[{}],"disputed":0,)",
                                             fmt::join(probable_primes, ",")))));
    const std::string verdict = open == 0 ? "<b>None is open." : fmt::format("<b>{} open.", open);
    EXPECT_NE(report.find(verdict), std::string::npos) << "the report lacks " << verdict;
  }

  // A line has one result, unless a factor made its test needless.
  void check_the_results_of_work() {
    if (aids_.empty()) return;
    output_of(folder_, "work --device cpu");
    EXPECT_EQ(folder_.read("worktodo.txt"), "");
    const Words results = lines_of(folder_.has("results.json.txt") ? folder_.read("results.json.txt") : "");
    const Table factored = table_of(output_of(folder_, "export --status factored"));
    for (const auto& [aid, exponent] : aids_) {
      const bool is_prime = std::ranges::find(kTruths, exponent, &Truth::exponent)->is_prime;
      u64 count = 0;
      for (const std::string& result : results) {
        if (result.find(R"("aid":")" + aid) == std::string::npos) continue;
        ++count;
        EXPECT_THAT(result, ContainsRegex(is_prime ? R"("status":"(P|NF))" : R"("status":"(C|F|NF))"));
        if (exponent > 100 && result.find("PRP-3") != std::string::npos) {
          EXPECT_THAT(result, HasSubstr(R"("power":4)"));
        }
      }
      EXPECT_TRUE(count == 1 || (count == 0 && factored.contains(exponent))) << aid << ": " << count;
    }
  }

  std::mt19937_64 random_;
  const TemporaryFolder folder_;
  std::string history_;
  std::map<std::string, u64> aids_;
  std::set<u64> settled_;
  std::map<std::string, std::string> finders_;  // by factor
};

TEST(CommandSequences, LeaveAllViewsInAgreementWithTheTruth) { RandomCommands(1).run(15); }

TEST(CommandSequencesFull, LeaveAllViewsInAgreementWithTheTruth) {
  for (u64 seed = 2; seed < 14 && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    RandomCommands(seed).run(35);
  }
}

}  // namespace
}  // namespace mersenne
