//! `clawfin serve`: both games in a browser.

use crate::ocean::OceanArgs;
use crate::output::{Failures, for_people, outputs, report};
use crate::recorder::Recorder;
use crate::text::{counted, grouped};
use crate::{flags, interrupt};
use anyhow::{Context, Result, anyhow};
use clawfin::fish::{Ocean, Snapshot};
use clawfin_server::Server;
use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::ops::ControlFlow;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value = "8642", value_parser = flags::whole(0..=65535))]
    port: u64,

    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,

    /// Also let a page from here connect, as behind a proxy: https://fish.example
    #[arg(long, value_name = "URL", value_parser = clawfin_server::origin)]
    origin: Vec<String>,

    #[command(flatten)]
    ocean: OceanArgs,
}

pub(crate) fn run(Args { port, host, origin, ocean: args }: &Args) -> Result<()> {
    if args.files.print_config {
        return args.print_config();
    }
    let ([save, record], stdout_taken) = outputs(
        [("--save", &args.files.save), ("--record", &args.record)],
        &args.files.inputs(&args.scene),
        false,
    )?;
    let listener =
        TcpListener::bind((host.trim_matches(['[', ']']), *port as u16)).map_err(|error| {
            match error.kind() {
                ErrorKind::AddrInUse => anyhow!(
                    "port {port} is in use; choose another with --port, or a free one with --port 0"
                ),
                _ => anyhow!("cannot listen on {host}, port {port}: {error}"),
            }
        })?;
    let server =
        Server::new(listener, origin.clone()).context("cannot make the operator's token")?;
    args.engine.run(|| {
        let mut ocean = args.ocean(false)?;
        interrupt::catch()?;
        let mut failures = Failures::default();
        let mut recorder = Recorder::start(&mut ocean, record, &mut failures)?;
        failures.note(
            greet(&server, ocean.fish().len(), &mut for_people(stdout_taken))
                .context("cannot write the address"),
        );
        let until_ctrl_c = |ocean: &mut Ocean, _| {
            recorder.follow(ocean, &mut failures);
            if interrupt::is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        server.run_with(&mut ocean, until_ctrl_c).context("cannot start the server")?;
        let (ticks, hash) = (counted(ocean.ticks(), "tick"), ocean.hash());
        failures.note(recorder.finish(&mut ocean));
        failures.note(save.map_or(Ok(()), |file| file.put(&Snapshot::from(ocean).to_bytes())));
        let last_line = format!("Stopped after {ticks}, with the hash {hash:016x}\n");
        failures.note(report(last_line.as_bytes(), stdout_taken));
        failures.outcome()
    })
}

fn greet(server: &Server, fish: usize, out: &mut dyn Write) -> io::Result<()> {
    let (mut address, token) = (server.address()?, server.token());
    let who = if address.ip().is_loopback() {
        "Only this machine can"
    } else {
        "Anyone who reaches this machine can"
    };
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    writeln!(out, "Play at http://{address}/")?;
    writeln!(out, "Operator's token: {token}")?;
    writeln!(out, "Operator's link: http://{address}/#observatory&token={token}")?;
    writeln!(
        out,
        "{} fish are swimming. {who} connect. Ctrl-C stops the server.",
        grouped(fish as u64)
    )?;
    out.flush()
}
